<?php
// As merge-returns-argument, carried on by two splices.
$a[] = 0;
zv_cursor_open(0, $a);
zv_cursor_next(0);
$b = array_splice($a, 0);
$a[] = array_merge($a, $b);
$b = array_splice($b, 0);
array_splice($a, 0, 0, $b);
