<?php
// Summary: `ksort()` compares an integer key with a numeric string by a subtraction, which can overflow.
// Versions: 7.4 to 8.1
// Verdict: bug
// Condition: huge-and-string-keys-sorted
// Shows: in the keys, in the pointer
$a = [PHP_INT_MAX => 0, '-09' => 0];
ksort($a);
