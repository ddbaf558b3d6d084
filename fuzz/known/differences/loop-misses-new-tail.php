<?php
// Summary: After the last element is removed, a loop that had reached it misses the element that is appended next.
// Versions: 7.4 to 8.2
// Verdict: bug
// Condition: tail-removed-under-loop
// Shows: in a loop
$a = [0];
zv_cursor_open(0, $a);
array_pop($a);
$a[] = 1;
zv_cursor_next(0);
