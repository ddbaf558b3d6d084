<?php
// Summary: `substr()` and `array_splice()` take a length of null as 0.
// Versions: 7.4
// Verdict: rule
// Condition: length-is-null
// Shows: at once
substr('a', 0, null);
