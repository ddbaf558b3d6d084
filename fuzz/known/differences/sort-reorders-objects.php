<?php
// Summary: A sort may reorder equal objects, and with them their destructors.
// Versions: 7.4
// Verdict: rule
// Condition: tied-objects-sorted
// Shows: beyond the audit
$a = [2];
$a[] = new Node;
$a[] = new Node;
sort($a);
unset($a);
