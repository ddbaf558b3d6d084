<?php
// Separation rewinds the pointer of a property table, which only a later cast hands out.
zv_add($a, '', 0);
prev($a);
$b = $a;
$a = (object) $a;
$a->a = 0;
$b = (array) $a;
