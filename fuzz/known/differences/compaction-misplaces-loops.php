<?php
// Summary: Closing a table's holes can leave one of several loops at its old slot.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: holes-closed-under-several-loops
// Shows: in a loop
$a = [0, 1, 2, 3, 4];
zv_cursor_open(0, $a);
zv_cursor_next(0);
zv_cursor_next(0);
unset($a[2]);
zv_cursor_open(1, $a);
zv_cursor_next(1);
unset($a[0]);
$a['k'] = 5;
zv_cursor_next(0);
