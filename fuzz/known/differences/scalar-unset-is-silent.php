<?php
// Summary: Unsetting an element of a scalar does nothing.
// Versions: 7.4 to 8.0
// Verdict: rule
// Condition: element-of-scalar-unset
// Shows: at once
$a = 0;
unset($a[0]);
