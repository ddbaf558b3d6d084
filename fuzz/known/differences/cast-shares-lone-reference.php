<?php
// Summary: `(array)` shares a declared property with the object, if it was once a reference.
// Versions: 8.1
// Verdict: bug
// Condition: object-with-lone-reference-cast
// Shows: at once
$a = new Record;
$b = &$a->id;
unset($b);
$c = (array) $a;
