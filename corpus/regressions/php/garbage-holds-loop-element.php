<?php
// A loop binds an element of an array that then becomes garbage, which keeps the element's value alive.
$a[] = new Node;
zv_cursor_open(0, $a);
$a[] = new Node;
$a[0]->a = $a[1];
zv_on_destruct($a[0], 'zv_cursor_next(0);');
zv_on_destruct($a[1], '$a[1] = zv_resource(); $a = 0;');
$a[1] = 0;
zv_cursor_set(0, $a);
zv_cursor_close(0);
