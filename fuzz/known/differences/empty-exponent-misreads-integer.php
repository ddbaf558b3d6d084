<?php
// Summary: In a string, 19 digits before `e+` or `e-` are checked for overflow from the second, so they can wrap round.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: long-integer-with-empty-exponent-used
// Shows: at once
(int) '9300000000000000000e+';
