<?php
// Summary: Separation rewinds an internal pointer that is off the end.
// Versions: 7.4 to 8.5
// Verdict: bug
// Upstream: GH-23617
// Condition: separated-with-pointer-off-end
// Shows: in the pointer
$a = [0];
next($a);
$b = $a;
$a[] = 1;
