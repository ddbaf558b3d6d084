<?php
// The audit must compare the next key of an array that it has first met as an object's properties.
$a = (object) 0;
$b[] = 0;
unset($b[0]);
$b = (object) $b;
$b->a = 0;
$a->a = (array) $b;
$b = 0;
