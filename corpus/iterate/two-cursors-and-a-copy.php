<?php
$a = ['a' => 1, 'b' => 2, 3, 4];
zv_cursor_open(0, $a);
zv_cursor_open(1, $a);
zv_cursor_next(1);
$b = $a;
array_shift($a);
array_splice($a, 1, 1, [7, 8]);
zv_cursor_next(0);
zv_cursor_next(1);
