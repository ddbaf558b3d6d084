<?php
// The collector starts from the array, as a cast has made that a possible root.
$a[] = 0;
(float) [$a];
$a[] = new Node;
$a[0] = new stdClass;
$a[0]->a = $a;
$a[1]->a = (array) $a[0];
zv_on_destruct($a[1], '$a = $this;');
unset($a);
gc_collect_cycles();
