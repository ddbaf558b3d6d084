<?php
// Summary: Unsetting an element of a scalar does nothing.
// Versions: 7.4
// Verdict: rule
// Condition: element-of-scalar-unset
// Shows: at once
$a = 0;
unset($a[0]);
