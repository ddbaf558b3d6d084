<?php
// Summary: A cycle that a destructor makes in the middle of an assignment can be left behind.
// Versions: 7.4
// Verdict: C API
// Condition: script-during-assignment
// Shows: as a leak
$a[] = new Node;
zv_on_destruct($a[0], '$a[0]->a = $a; $a = 0;');
$a[0] = &$a[0]->a;
