<?php
// Summary: PHP_INT_MIN in a string counts as a float if anything follows it, even a space.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: minimum-integer-with-tail-used
// Shows: at once
'-9223372036854775808 ' + 0;
