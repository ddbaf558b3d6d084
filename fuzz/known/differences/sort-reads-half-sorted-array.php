<?php
// Summary: A sort of an array that holds itself compares its elements with the half-sorted table, and can hang in it.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: array-holding-itself-sorted
// Shows: as a crash
$a = [2, 1, [2, 1, 0, 0]];
$a[] = &$a;
sort($a);
