<?php
// Summary: An array that holds NAN equals another that PHP has not yet copied from it, such as its `array_values()`.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: nan-compared-in-shared-array
// Shows: at once
$a = [NAN];
$b = array_values($a);
$a == $b;
