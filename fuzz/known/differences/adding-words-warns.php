<?php
// Summary: A word, an object or a resource counts as a number in a sum.
// Versions: 7.4
// Verdict: rule
// Condition: non-number-added
// Shows: at once
0 + 'a';
