<?php
// The assignment still holds the array when the script writes to it, so only PHP separates, and the loop moves.
$a[] = 0;
zv_cursor_open(0, $a);
$b = new Node;
$b->e = new Node;
zv_on_destruct($b->e, '$b = 0; $a[] = 0;');
$b->e = $a;
zv_cursor_next(0);
