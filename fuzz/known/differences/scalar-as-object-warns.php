<?php
// Summary: Writing a property of an empty value makes an object, and of any other scalar only warns.
// Versions: 7.4
// Verdict: rule
// Condition: property-of-scalar-written
// Shows: at once
$a->b = 0;
