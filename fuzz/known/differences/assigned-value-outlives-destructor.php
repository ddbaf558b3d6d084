<?php
// Summary: An assignment to a property holds the new value until the old one's destructor is done, unless its inline cache is warm.
// Versions: 7.4 to 8.5
// Verdict: rule
// Condition: script-during-property-assignment
// Shows: at once, in a loop
$b = new Node;
$a = new stdClass;
$a->b = clone $b;
$a->c = new Node;
zv_on_destruct($a->b, '$a = 0;');
$a->b = new Node;
