<?php
$a = new Record;
$a->setSecret([1]);
$f = &$a->extra;
$b = clone $a;
$c = (array) $b;
$c[7] = 'seven';
$d = (object) $c;
$a == $b;
$e = new Magic;
$f = $e->missing;
