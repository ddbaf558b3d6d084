<?php
// Summary: `array_shift()` misplaces loops when one of them stands on a hole, on the removed element or at the end.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: shifted-with-loop-on-no-element
// Shows: in a loop
$a = [0, 1];
zv_cursor_open(0, $a);
zv_cursor_next(0);
array_shift($a);
$a[] = 2;
zv_cursor_next(0);
