<?php
// A loop that ends says nothing of where the other one stands.
$a[] = 0;
zv_cursor_open(0, $a);
zv_cursor_open(1, $a);
array_pop($a);
zv_cursor_next(0);
$a[] = 0;
zv_cursor_next(1);
