<?php
// Summary: In an array that began as `[]`, the next key after a negative one is 0.
// Versions: 8.0 to 8.2
// Verdict: bug
// Upstream: GH-11154
// Condition: first-integer-key-is-negative-after-empty
// Shows: in the keys
$a = [];
$a[-5] = 0;
