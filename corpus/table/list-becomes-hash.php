<?php
$a = [10, 20, 30];
unset($a[1]);
$a[] = 40;
$a[1] = 50;
$a['key'] = 60;
$a['3'] = 70;
zv_iterate($a);
