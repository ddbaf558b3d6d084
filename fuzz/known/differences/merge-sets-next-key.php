<?php
// Summary: `array_merge()` of an emptied list and string keys has the next key 0, even after a negative key.
// Versions: 8.0 to 8.5
// Verdict: bug
// Condition: merged-onto-empty-array
// Shows: in the keys, at a negative key
$a = [0];
unset($a[0]);
$b = array_merge($a, $a, ['k' => 0]);
$b[-5] = 0;
