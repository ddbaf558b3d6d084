<?php
// Summary: An emptied array loses its next key in a cast to an object and back, but only if it was packed.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: emptied-array-cast-to-object-and-back
// Shows: in the keys, at a negative key, in a loop
$a = [0];
unset($a[0]);
$b = (object) $a;
$c = (array) $b;
