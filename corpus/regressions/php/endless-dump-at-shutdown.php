<?php
// In the order that reused object ids give the shutdown, a script dumps a billion elements.
$a = new stdClass;
$a = new Record;
$a = 0;
$b[] = new Node;
$b[] = new Node;
$c = [0, 0, 0, 0, 0, 0, 0, 0];
$c = [$c, $c, $c, $c, $c, $c, $c, $c];
$c = [$c, $c, $c, $c, $c, $c, $c, $c];
$c = [$c, $c, $c, $c, $c, $c, $c, $c];
$c = [$c, $c, $c, $c, $c, $c, $c, $c];
$c = [$c, $c, $c, $c, $c, $c, $c, $c];
$c = [$c, $c, $c, $c, $c, $c, $c, $c];
$c = [$c, $c, $c, $c, $c, $c, $c, $c];
$c = [$c, $c, $c, $c, $c, $c, $c, $c];
$c = [$c, $c, $c, $c, $c, $c, $c, $c];
zv_on_destruct($b[0], '$c = 0;');
zv_on_destruct($b[1], 'zv_debug_dump($c); var_dump($c);');
