<?php
// Summary: The compiler may swap the operands of `==` and `===`, which decides whether a recursive one is an Error.
// Versions: 8.4 to 8.5
// Verdict: rule
// Condition: recursion-depends-on-operand-order
// Shows: at once
$a[] = &$a;
[[]] === $a;
