<?php
// Summary: `substr()` returns false for a range outside the string.
// Versions: 7.4
// Verdict: rule
// Condition: empty-substring
// Shows: at once
substr('a', 2);
