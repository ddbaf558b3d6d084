<?php
// Summary: When its result is not used, `array_splice()` runs destructors half-way, and they see the array as it then is.
// Versions: 8.3 to 8.5
// Verdict: bug
// Condition: script-during-discarded-splice
// Shows: at once
$a = [0, 0];
$a[0] = new Node;
zv_on_destruct($a[0], '$c = count($a);');
$b = new Node;
zv_on_destruct($b, 'array_splice($a, 0);');
unset($b);
