<?php
// Summary: The next key after a negative one is 0.
// Versions: 7.4
// Verdict: rule
// Condition: first-integer-key-is-negative
// Shows: at once
$a[-5] = 0;
