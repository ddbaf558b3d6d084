<?php
$a = [1, 2];
$f = &$a[0];
$b = $a;
$b[0] = 3;
unset($f);
$c = array_merge($a, $b);
$a[1] = &$a[0];
$d = $a + [5 => 6];
