<?php
// Summary: A word counts as a number when it is compared with one.
// Versions: 7.4
// Verdict: rule
// Condition: number-compared-with-word
// Shows: at once
0 == 'a';
