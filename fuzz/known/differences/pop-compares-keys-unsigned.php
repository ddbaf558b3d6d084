<?php
// Summary: `array_pop()` lowers the next key after a negative key or PHP_INT_MAX, but never below 0.
// Versions: 7.4
// Verdict: rule
// Condition: extreme-key-popped
// Shows: in the keys
$a = [0, -5 => 0];
array_pop($a);
