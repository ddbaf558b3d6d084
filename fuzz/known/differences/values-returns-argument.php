<?php
// Summary: `array_values()` of a list returns the list itself, with its internal pointer and its loops.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: values-of-list
// Shows: in the keys, in the pointer, at a negative key, in a loop, in references
$a = [0, 1];
next($a);
$b = array_values($a);
