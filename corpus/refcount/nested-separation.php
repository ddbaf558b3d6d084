<?php
$a = ['x' => [1, 'text'], 'y' => 2];
$b = $a;
$b['x'][] = $a;
unset($a['x'][0]);
zv_addref(0, $b['x']);
unset($b);
$c = zv_release(0);
