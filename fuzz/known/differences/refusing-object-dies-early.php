<?php
// Summary: An object that refuses an element is not held while that value is dropped, so a destructor can free it sooner.
// Versions: 7.4 to 8.0
// Verdict: rule
// Condition: script-during-refused-element
// Shows: at once
$a = new Node;
$b[] = new Node;
zv_on_destruct($b[0], '$a = 0; new Node;');
$a[] = array_shift($b);
