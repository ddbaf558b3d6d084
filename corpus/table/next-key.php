<?php
$a[-5] = 1;
$a[] = 2;
$a[9] = 3;
array_pop($a);
$a[] = 4;
$a[PHP_INT_MAX] = 5;
$a[] = 6;
zv_clear($a);
$a[] = 7;
