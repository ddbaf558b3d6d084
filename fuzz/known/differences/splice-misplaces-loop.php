<?php
// Summary: `array_splice()` misplaces a loop that stands at or after the offset, or among holes.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: splice-moves-loop
// Shows: in a loop
$a = [0, 1];
zv_cursor_open(0, $a);
$b = array_splice($a, 0, 1);
zv_cursor_next(0);
