<?php
// As splice-uses-freed-array, from a destructor that the shutdown runs.
$a = new Node;
$b[] = new Node;
zv_on_destruct($a, 'array_splice($b, 0);');
zv_on_destruct($b[0], '$b = 0;');
