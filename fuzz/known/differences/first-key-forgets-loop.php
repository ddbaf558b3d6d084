<?php
// Summary: A splice of 2^32 elements leaves a large empty table, whose first string key makes it forget its loop, which then dangles.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: huge-splice-empties-array-under-loop
// Shows: as a crash
$a = [0, 0, 0, 0, 0, 0, 0, 0, 0];
zv_cursor_open(0, $a);
array_splice($a, 0, 4294967296);
$a['k'] = 0;
$b = [1, 2, 3];
$a = $b;
end($a);
zv_cursor_next(0);
