<?php
// Summary: A subclass's own properties are listed, and compared, before those that it inherits.
// Versions: 7.4 to 8.0
// Verdict: rule
// Condition: subclass-properties-listed
// Shows: at once
$a = new Draft;
$b = (array) $a;
