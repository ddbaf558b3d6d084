<?php
// Summary: The collector copies a shared property table while the counts are lowered, and so unwraps a live reference.
// Versions: 7.4 to 8.0
// Verdict: bug
// Condition: shared-properties-traced
// Shows: at once, in references
$a['k'] = 0;
zv_cursor_open(0, $a);
$b = $a;
$a[] = (object) $a;
$a[] = $b;
gc_collect_cycles();
