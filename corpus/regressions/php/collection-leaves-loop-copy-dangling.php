<?php
// As collection-leaves-loop-dangling, for the place that the loop has in a copy.
$a[] = 0;
zv_cursor_open(0, $a);
$b = &$a[];
$b = $a;
zv_clear($a);
$a[] = $a;
$b[] = array_splice($a, 0);
unset($b);
gc_collect_cycles();
