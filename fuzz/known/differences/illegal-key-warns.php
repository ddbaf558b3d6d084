<?php
// Summary: An array or an object as a key only warns.
// Versions: 7.4
// Verdict: rule
// Condition: illegal-key
// Shows: at once
$a = [];
$b[$a] = 0;
