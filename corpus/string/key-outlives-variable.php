<?php
$g = 'key' . 1;
$a[$g] = $g;
$g .= 'more';
$b = array_keys($a);
unset($a['key1']);
$h = zv_intern($b[0]);
$a[$h] = 2;
