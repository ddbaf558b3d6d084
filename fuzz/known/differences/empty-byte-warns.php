<?php
// Summary: Assigning an empty string to a string offset only warns.
// Versions: 7.4
// Verdict: rule
// Condition: empty-string-assigned-to-offset
// Shows: at once
$a = 'a';
$a[0] = '';
