<?php
// Summary: Writing an element of a scalar only warns.
// Versions: 7.4
// Verdict: rule
// Condition: element-of-scalar-written
// Shows: at once
$a = 0;
$a[] = 0;
