<?php
// Summary: `.=` frees the array in its target before it stores the string, so a destructor can use the freed array.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: script-during-concatenation
// Shows: as a crash
$a[] = new Node;
zv_on_destruct($a[0], '$a[0] = 0;');
$a .= 0;
