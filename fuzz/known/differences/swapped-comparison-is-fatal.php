<?php
// Summary: The compiler may swap the operands of `==` and `===`, so a recursive right one can be a fatal error.
// Versions: 7.4 to 8.3
// Verdict: rule
// Condition: recursion-depends-on-operand-order
// Shows: as a crash
$a[] = &$a;
[[]] === $a;
