<?php
// Summary: `array_key_exists()` warns of a float, a boolean or a resource, and returns false.
// Versions: 7.4
// Verdict: rule
// Condition: converted-key-looked-up
// Shows: at once
$a = [0];
array_key_exists(0.0, $a);
