<?php
// Summary: A cycle that a destructor drops during a collection has its own destructor run, but is freed only by the next.
// Versions: 8.1 to 8.5
// Verdict: rule
// Condition: script-during-collection
// Shows: as a leak
$a = new Node;
$a->next = $a;
$b = new Node;
$b->next = $b;
$b->c = &$c[0];
zv_on_destruct($a, '$b = 0;');
$a = 0;
gc_collect_cycles();
