<?php
// Summary: Freeing an object whose property table is shared does not tell the collector, so a cycle through that table is never collected.
// Versions: 8.1 to 8.5
// Verdict: bug
// Condition: abandoned-properties-collected
// Shows: at once, as a leak
$a = new Node;
$a->a = new stdClass;
$a->a->a = $a;
$b = clone $a->a;
$a = 0;
gc_collect_cycles();
$b = 0;
gc_collect_cycles();
