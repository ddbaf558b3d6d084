<?php
// Summary: A cycle whose destructor ran is freed only by the next collection.
// Versions: 7.4 to 8.0
// Verdict: rule
// Condition: collection-runs-destructor
// Shows: at once, as a leak
$a = new Node;
$a->next = $a;
$a->b = &$b[0];
unset($a);
gc_collect_cycles();
