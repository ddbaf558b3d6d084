<?php
// Summary: An internal function warns of an argument of the wrong type, and returns null.
// Versions: 7.4
// Verdict: rule
// Condition: argument-of-wrong-type
// Shows: at once
array_keys(0);
