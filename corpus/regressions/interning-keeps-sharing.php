<?php
// An array that holds NAN equals only itself. Interning makes one copy of it, and none of an interned one.
$a = [NAN];
$b = zv_intern($a);
$c = zv_intern($b);
$a == $b;
$b == $c;
$d = zv_intern([$a, $a, $b]);
$d[0] == $d[1];
$d[2] == $b;
$c[] = 0;
$e = zv_intern($c);
$e == $c;
