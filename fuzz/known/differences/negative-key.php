<?php
// Summary: The next key after a negative one is 0.
// Versions: 7.4
// Verdict: rule
// Condition: first-integer-key-is-negative
// Shows: in the keys
$a[-5] = 0;
