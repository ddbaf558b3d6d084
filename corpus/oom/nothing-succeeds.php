<?php
$a = [3, 1, 2];
$b = new Record;
zv_fail_allocation(1, 1);
$c = array_merge($a, $a);
$d = clone $b;
$a['key'] = 1;
unset($b);
zv_fail_allocation(0, 0);
sort($a);
