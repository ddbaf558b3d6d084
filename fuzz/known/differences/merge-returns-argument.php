<?php
// Summary: `array_merge()` of an array and an empty one may return the first itself, with its next key and internal pointer.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: merged-with-empty-array
// Shows: in the keys, in the pointer, at a negative key, in a loop, in references
$a = [0];
unset($a[0]);
$b = array_merge($a, $a);
