<?php
// Summary: When an object cannot become a property's name, the Error is thrown, but a property with an empty name is made too.
// Versions: 8.0 to 8.5
// Verdict: bug
// Condition: object-used-as-name
// Shows: at once
$a = new stdClass;
$a->$a[] = 0;
