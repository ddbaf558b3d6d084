<?php
// Summary: Comparing two recursive values is a fatal error.
// Versions: 7.4 to 8.3
// Verdict: rule
// Condition: recursive-values-compared
// Shows: as a crash
$a[0] = &$a;
$b[0] = &$b;
$a == $b;
