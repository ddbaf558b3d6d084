<?php
// Summary: A number followed by white space is not a numeric string.
// Versions: 7.4
// Verdict: rule
// Condition: spaced-number-used
// Shows: at once
'1' == '1 ';
