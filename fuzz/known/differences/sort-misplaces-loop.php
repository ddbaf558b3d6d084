<?php
// Summary: A sort closes holes without moving a loop back, which then skips elements.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: sorted-with-loop-among-holes
// Shows: in a loop
$a = [0, 0, 0];
ksort($a);
unset($a[0]);
zv_cursor_open(0, $a);
ksort($a);
zv_cursor_next(0);
