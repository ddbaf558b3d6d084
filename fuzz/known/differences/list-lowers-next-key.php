<?php
// Summary: A packed array lowers its next key when a key is set in its emptied tail.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: list-grows-below-next-key
// Shows: in the keys
$a[1] = 0;
unset($a[1]);
$a[0] = 0;
