<?php
// Summary: `array_unshift()` closes holes without moving a loop back, which then skips elements.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: unshifted-with-loop-among-holes
// Shows: in a loop
$a = [0, 1];
zv_cursor_open(0, $a);
unset($a[0]);
array_unshift($a, 2);
zv_cursor_next(0);
