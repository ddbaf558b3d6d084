<?php
// Summary: `zend_hash_clean()` leaves a loop at its old slot, so it misses the elements that are added next.
// Versions: 7.4 to 8.5
// Verdict: C API
// Condition: cleared-under-loop
// Shows: in a loop
$a = [0];
zv_cursor_open(0, $a);
zv_clear($a);
$a[] = 1;
zv_cursor_next(0);
