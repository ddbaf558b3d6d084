<?php
// Summary: The collector frees what a property table holds, but not the table, if that is also an array on a cycle.
// Versions: 8.1 to 8.5
// Verdict: C API
// Condition: properties-holding-themselves-collected
// Shows: as a crash
$a = new stdClass;
$a->a = $a;
$b = new Node;
$b->a[] = $a;
$a->n = &$a;
$a = new Node;
$a->b['k'] = &$a->b;
$a = (object) $a->b;
gc_collect_cycles();
