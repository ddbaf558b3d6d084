<?php
// As compaction-misplaces-pointer, in a sort that has nothing to do.
$a[] = 0;
next($a);
zv_add($a, 2, 0);
unset($a[0]);
asort($a);
