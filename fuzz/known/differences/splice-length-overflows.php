<?php
// Summary: `array_splice()` removes nothing if the offset plus the length overflows.
// Versions: 7.4 to 8.2
// Verdict: bug
// Condition: splice-length-overflows
// Shows: at once
$a = [0, 1];
array_splice($a, 1, PHP_INT_MAX);
