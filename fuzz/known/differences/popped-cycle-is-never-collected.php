<?php
// Summary: `array_pop()` and `array_shift()` do not tell the collector, so a cycle whose assignment then fails is never collected.
// Versions: 8.3 to 8.5
// Verdict: bug
// Condition: popped-and-dropped-value-collected
// Shows: at once, as a leak
$a[] = new Node;
$a[0]->next = $a[0];
gc_collect_cycles();
$b = 0;
$c = new Node;
zv_on_destruct($c, '$b[] = array_pop($a);');
unset($c);
gc_collect_cycles();
