<?php
$g = hello_world('zv');
$a = string_keys(['x' => 1, 2, 'y' => 3]);
$b = new Example;
$b->setName(42);
$f = zv_as_int('12');
$f = zv_as_int('twelve');
