<?php
$a = [1, 2, 3];
end($a);
next($a);
$b = $a;
$b['key'] = 4;
current($b);
prev($b);
unset($b[2]);
key($b);
