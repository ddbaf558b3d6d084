<?php
// The store of a loop's key closes holes, after that key has agreed.
$a = [0, 0, 0, 0, 0];
unset($a[3]);
zv_cursor_open(0, $a);
$a[-1] = zv_cursor_next(0);
zv_cursor_next(0);
