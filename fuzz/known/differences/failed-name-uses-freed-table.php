<?php
// Summary: When an object cannot become a property's name, a nested write can use a property table that it has just outgrown.
// Versions: 8.0 to 8.2
// Verdict: bug
// Condition: object-used-as-name-in-property
// Shows: as a crash
$a = new Draft;
$a->a = 0;
$a->j = $a;
$a->s = 0;
$a->j->$a[] = 0;
