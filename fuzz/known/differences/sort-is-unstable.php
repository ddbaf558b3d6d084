<?php
// Summary: A sort may reorder ties.
// Versions: 7.4
// Verdict: rule
// Condition: ties-sorted
// Shows: at once
$a = [1, 0, 0];
asort($a);
