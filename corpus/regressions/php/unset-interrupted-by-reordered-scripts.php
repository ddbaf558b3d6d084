<?php
// In the collector's order, a script frees the object whose property is being unset.
new Record;
$a = new stdClass;
$a->a = $a;
$a->n = new Node;
zv_on_destruct($a->n, '$a = $b;');
$a = 0;
$b = new Record;
$b->a = new Node;
$b->a->a = clone $b;
zv_on_destruct($b->a, '$b = 0;');
$b = new Record;
$b->tags = new Node;
zv_on_destruct($b->tags, 'gc_collect_cycles();');
unset($b->tags);
