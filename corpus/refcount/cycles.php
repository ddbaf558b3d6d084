<?php
$a[0] = &$a;
$b[0] = &$c;
$c[0] = &$b;
$a[1] = &$b;
unset($a);
gc_collect_cycles();
unset($b);
unset($c);
gc_collect_cycles();
