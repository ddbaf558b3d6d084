<?php
$a = ['b' => 2, 'a' => 1, 3];
$a[] = new Node;
zv_cursor_open(0, $a);
$b = array_slice($a, 1, 2, true);
$f = &$b['a'];
$f .= 'text';
ksort($b);
zv_cursor_next(0);
$a['self'] = &$a;
var_dump($b);
unset($a);
gc_collect_cycles();
