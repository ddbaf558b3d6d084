<?php
// Summary: A collection inside a destructor spares what the interrupted statement still holds.
// Versions: 7.4 to 8.5
// Verdict: rule
// Condition: collection-during-statement
// Shows: as a leak
$a = new Record;
$a->id = &$b[0];
$a->tags = new Node;
zv_on_destruct($a->tags, 'gc_collect_cycles(); $a = 0; gc_collect_cycles();');
$a->tags = $a;
