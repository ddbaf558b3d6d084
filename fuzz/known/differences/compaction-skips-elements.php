<?php
// Summary: Closing a table's holes moves a loop that stands before the first one up to it.
// Versions: 7.4 to 8.1
// Verdict: bug
// Condition: holes-closed-under-loop
// Shows: in a loop
$a = [0, 1];
zv_cursor_open(0, $a);
$a[3] = 2;
$a['b'] = 3;
zv_cursor_next(0);
