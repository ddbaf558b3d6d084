<?php
// As nested-collection-leaves-garbage, with a cycle that only the teardown shows.
$a = new Record;
$a->$b[] = new Node;
zv_on_destruct($a->$b[0], '$a->a = $a->$b; $a = 0; gc_collect_cycles();');
$a->$b[0] = &$a->a;
