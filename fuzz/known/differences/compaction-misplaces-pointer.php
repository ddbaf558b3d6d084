<?php
// Summary: Closing a table's holes misplaces an internal pointer that stands on one.
// Versions: 7.4 to 8.2
// Verdict: bug
// Condition: holes-closed-with-pointer-on-hole
// Shows: in the pointer
$a[1] = 0;
next($a);
$a[3] = 0;
$a[0] = 0;
