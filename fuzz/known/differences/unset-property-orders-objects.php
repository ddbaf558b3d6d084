<?php
// Summary: An unset property makes an object the lesser once it has a property table, and uncomparable before.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: object-with-unset-property-compared
// Shows: at once
$a = new Record;
$a->b = 0;
$b = clone $a;
unset($a->id);
$a <=> $b;
