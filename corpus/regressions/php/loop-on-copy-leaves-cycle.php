<?php
// As loop-writes-to-copy, where only a cycle shows it.
$a[] = 0;
zv_cursor_open(0, $a);
zv_cursor_set(0, [$a]);
$a[0] = zv_cursor_next(0);
