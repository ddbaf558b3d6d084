<?php
// Summary: Separation of a hashed array closes its holes without moving back a loop that stands on one or at the end.
// Versions: 8.3 to 8.5
// Verdict: bug
// Condition: separated-with-loop-among-holes
// Shows: in a loop
$a = ['a' => 0, 'b' => 1];
zv_cursor_open(0, $a);
zv_cursor_next(0);
unset($a['a']);
$b = $a;
$a[] = 2;
zv_cursor_next(0);
