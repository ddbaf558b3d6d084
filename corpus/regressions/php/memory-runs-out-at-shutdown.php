<?php
// In the order that reused object ids give the shutdown, a script builds more than the host holds.
$a = new stdClass;
$a = new Record;
$a = 0;
$b[] = new Node;
$b[] = new Node;
zv_on_destruct($b[0], '$b = "";');
zv_on_destruct($b[1], '$b = 0; $b[536870912] = 0;');
