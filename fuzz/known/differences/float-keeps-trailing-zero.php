<?php
// Summary: A whole float of 15 digits that ends in 05 keeps a trailing zero as a string.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: float-rounded-down-to-a-zero
// Shows: at once
(string) 100000000000105.0;
