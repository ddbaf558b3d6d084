<?php
// Summary: The collector frees an emptied array without telling a loop that stood in it, which later writes to it.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: empty-array-under-loop-collected
// Shows: as a crash
$a[] = 0;
zv_cursor_open(0, $a);
unset($a[0]);
$b[] = $a;
$b[] = &$b;
gc_collect_cycles();
$a = 0;
unset($b);
gc_collect_cycles();
$c = [0];
$a = [1, 2, 3];
end($a);
zv_cursor_next(0);
