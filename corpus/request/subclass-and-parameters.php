<?php
// What each class sees of a subclass's object, and the parameters that are optional, variadic or by reference.
$a = new Draft;
$b = new Record;
$a->setSecret('parent');
var_dump($a);
$c = Record::pry($a);
var_dump($c);
$c = Draft::pry($a);
var_dump($c);
$c = Draft::pry($b);
var_dump($c);
$c = Shape::pry($a);
var_dump($c);
$a->title();
$a->local('this');
$a->local('x');
zv_second(1, '2');
zv_second(1, null);
zv_second(1, 2, 3);
$c = zv_strings(1.5, null);
zv_strings(1, $c);
$d = zv_pushed($c);
var_dump($d);
zv_is_name('_a9');
