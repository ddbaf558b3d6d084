<?php
$a = new Magic;
$a->x = 0;
$b = &$a->x;
$b = $a;
$a = clone $b;
$b->a[] = 0;
$b = &$a;
$b->a = 0;
