<?php
// A separation moves the loop in a script, where its key is not compared.
$a[] = &$a[];
zv_cursor_open(0, $a);
$b = $a;
$a[] = 0;
$b = new Node;
zv_on_destruct($b, 'zv_cursor_next(0);');
$b = 0;
zv_cursor_next(0);
