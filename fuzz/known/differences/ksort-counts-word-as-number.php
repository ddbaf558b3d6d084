<?php
// Summary: `ksort()` counts a word as a number when it is compared with an integer key.
// Versions: 7.4 to 8.1
// Verdict: rule
// Condition: integer-and-word-keys-sorted
// Shows: at once
$a = [1 => 0, 'a' => 0];
ksort($a);
