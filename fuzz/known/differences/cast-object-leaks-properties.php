<?php
// Summary: The collector leaks the property table of an object in a cycle, if a cast has shared that table.
// Versions: 7.4 to 8.0
// Verdict: C API
// Condition: once-shared-properties-collected
// Shows: as a leak
$a = new stdClass;
(array) $a;
$a->a = $a;
