<?php
// As sort-reads-half-sorted-array, in a hashed array, whose chains the sort overwrites.
$a[] = 0;
zv_cursor_open(0, $a);
$a[16] = &$a;
zv_cursor_set(0, $a);
sort($a);
