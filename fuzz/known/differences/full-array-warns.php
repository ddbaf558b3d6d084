<?php
// Summary: Appending after the key PHP_INT_MAX only warns.
// Versions: 7.4
// Verdict: rule
// Condition: next-key-taken
// Shows: at once
$a[PHP_INT_MAX] = 0;
$a[] = 0;
