<?php
// Summary: A sort of more than 16 elements may reorder ties.
// Versions: 7.4
// Verdict: rule
// Condition: long-array-sorted
// Shows: at once
zv_fill($a, 20, 0, 1, 0);
asort($a);
