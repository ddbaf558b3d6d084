<?php
// Summary: A string that only starts with a number is accepted for a numeric parameter.
// Versions: 7.4
// Verdict: rule
// Condition: leading-number-refused
// Shows: at once
zv_as_int('4x');
