<?php
$a = [1, 2, 3, 4];
zv_cursor_open(0, $a);
unset($a[1]);
zv_compact($a);
zv_cursor_next(0);
zv_cursor_set(0, 'seen');
$a[] = 5;
zv_cursor_next(0);
zv_cursor_close(0);
