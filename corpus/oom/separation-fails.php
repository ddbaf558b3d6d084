<?php
$a = ['x' => [1], 'y' => 'text'];
$b = $a;
zv_fail_allocation(2, 0);
$b['x'][] = 2;
zv_fail_allocation(1, 0);
array_unshift($a, 0);
