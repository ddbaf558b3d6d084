<?php
// A splice moves a lone reference out of a replacement that is then dropped.
$a[] = 0;
$b = &$a[0];
unset($b);
$b = array_values($a);
$a = 0;
$c[] = 0;
$b = array_splice($c, 0, 0, $b);
$a[] = 0;
array_splice($a, 0, 0, $c);
