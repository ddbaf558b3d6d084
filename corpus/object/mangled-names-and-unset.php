<?php
// Mangled keys cast back to an object, and objects that differ in which declared properties are set.
$a = new Record;
$b = (array) $a;
$b["\x00A\x00b\x00c"] = 1;
$c = (object) $b;
var_dump($c);
$d = new Record;
unset($d->id);
$a <=> $d;
$d <=> $a;
zv_is_name('_a');
