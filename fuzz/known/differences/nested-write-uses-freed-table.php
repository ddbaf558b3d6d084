<?php
// Summary: A write below `$a->self->$name` uses the object's property table after adding the name has outgrown it.
// Versions: 7.4 to 8.2
// Verdict: bug
// Condition: named-property-added-through-itself
// Shows: as a crash
$a = (object) [0, 1, 2, 3, 4, 5, 6];
$a->self = $a;
$b = 'b';
$a->self->$b[] = 0;
