<?php
// A splice moves a lone reference that only the oracle's array_values() has unwrapped.
$a[] = 0;
zv_cursor_open(0, $a);
zv_cursor_next(0);
$b[] = 0;
array_splice($b, 0, 0, $a);
$a = 0;
$a = array_values($b);
$b = 0;
$c[] = 0;
$b = array_splice($a, 0);
array_splice($c, 0, 0, $b);
