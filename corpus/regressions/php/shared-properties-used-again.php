<?php
// As collection-skips-shared-properties, where a freed element is written to.
$a = new Node;
$a->next = $a;
$a->a = &$a;
$a->b['k'][] = 0;
$a->b['self'] = &$a->b;
$a = (object) $a->b;
unset($a);
gc_collect_cycles();
