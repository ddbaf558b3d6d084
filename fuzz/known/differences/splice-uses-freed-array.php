<?php
// Summary: When its result is not used, `array_splice()` runs destructors half-way, and goes on with an array that they have freed.
// Versions: 7.4 to 8.2
// Verdict: bug
// Condition: script-during-discarded-splice
// Shows: as a crash
$a[] = new Node;
zv_on_destruct($a[0], '$a = 0;');
$b = new Node;
zv_on_destruct($b, 'array_splice($a, 0);');
unset($b);
