<?php
// Summary: After an empty array is separated, its loop goes on from the internal pointer.
// Versions: 8.3 to 8.5
// Verdict: bug
// Condition: separated-empty-under-loop
// Shows: in a loop
$a = [0];
zv_cursor_open(0, $a);
array_pop($a);
$b = $a;
$a[] = 1;
next($a);
zv_cursor_next(0);
