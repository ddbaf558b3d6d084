<?php
$a = [];
zv_fill($a, 40, 1000, 10);
zv_drain($a, 15, 1000, 10);
zv_fill($a, 40, 1400, 10);
$b = $a;
$a[1800] = 'next';
isset($a[1505]);
unset($a[1500]);
array_pop($a);
$a[1500] = 'back';
$b['k'] = 1;
