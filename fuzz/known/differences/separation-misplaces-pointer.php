<?php
// Summary: Separation of a hashed array moves the internal pointer on, if its element was unset.
// Versions: 8.3 to 8.5
// Verdict: bug
// Condition: separated-with-pointer-on-hole
// Shows: in the pointer
$a = ['a' => 0, 'b' => 1, 'c' => 2, 'd' => 3];
next($a);
unset($a['a']);
unset($a['b']);
$b = $a;
$a['d'] = 4;
