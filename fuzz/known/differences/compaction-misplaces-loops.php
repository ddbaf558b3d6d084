<?php
// Summary: Closing a table's holes can leave one of several loops at its old slot.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: holes-closed-under-several-loops
// Shows: in a loop
$a = [0, 0, 0, 0, 0, 0];
zv_cursor_open(0, $a);
zv_cursor_next(0);
zv_cursor_next(0);
zv_cursor_next(0);
unset($a[0]);
zv_cursor_open(1, $a);
zv_cursor_next(1);
zv_cursor_next(1);
zv_cursor_next(1);
zv_cursor_next(1);
$a[] = zv_cursor_next(0);
unset($a[5]);
$a[0] = 0;
zv_cursor_next(1);
