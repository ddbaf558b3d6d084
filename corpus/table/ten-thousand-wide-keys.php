<?php
$a = [];
zv_fill($a, 10500, 1, 4294967296);
zv_drain($a, 5000, 1, 8589934592);
$a[1] = 'back';
count($a);
