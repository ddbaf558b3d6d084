<?php
// As sort-is-unstable, seen through a reference to one of the ties.
$a = [1, 0];
$b = &$a[];
$a[0] = sort($a);
