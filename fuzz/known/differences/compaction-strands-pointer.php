<?php
// Summary: An internal pointer that is off the end misses a new element if holes are closed to make room for it.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: holes-closed-with-pointer-off-end
// Shows: in the pointer
$a[1] = 0;
next($a);
$a[0] = 0;
