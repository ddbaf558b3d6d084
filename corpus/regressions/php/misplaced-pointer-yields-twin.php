<?php
// As separation-misplaces-pointer, where the wrong element looks like the right one.
$a = new Node;
$b = [0, 0, 0, 0];
zv_add($b, -1, $a);
$b[] = clone $a;
$a = $b;
unset($a[0]);
unset($a[2]);
$a[] = 0;
array_pop($a);
unset($a[1]);
$b = $a;
$b = next($a);
