<?php
// Summary: A loop by reference does not separate an array that was copied in its body, so its later writes reach the copy.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: loop-steps-on-shared-array
// Shows: in a loop, in references
$a = [0, 1];
zv_cursor_open(0, $a);
$b = $a;
zv_cursor_next(0);
