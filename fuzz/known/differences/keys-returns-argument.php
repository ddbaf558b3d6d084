<?php
// Summary: `array_keys()` of an empty array returns that array, with its next key.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: keys-of-empty-array
// Shows: in the keys, at a negative key, in a loop
$a = [0];
unset($a[0]);
$b = array_keys($a);
