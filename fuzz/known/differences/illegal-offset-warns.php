<?php
// Summary: A string offset that is not an integer only warns.
// Versions: 7.4
// Verdict: rule
// Condition: illegal-string-offset
// Shows: at once
$a = 'a';
$a['b'];
