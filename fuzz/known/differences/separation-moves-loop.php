<?php
// Summary: After a separation, a loop by reference goes on from the internal pointer.
// Versions: 7.4 to 8.2
// Verdict: bug
// Upstream: GH-11244
// Condition: loop-steps-on-copy
// Shows: at once, in a loop
$a = [0, 1];
zv_cursor_open(0, $a);
$b = $a;
$a[] = 2;
zv_cursor_next(0);
