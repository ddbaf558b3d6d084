<?php
$a = [1];
zv_cursor_open(0, $a);
$b = $a;
zv_cursor_next(0);
$a[0] = 2;
