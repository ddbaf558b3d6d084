<?php
// As unset-uses-freed-object, in the order that reused object ids give the shutdown.
$a = &$a;
$a = new Node;
$a[] = clone $a;
$a->next = new Node;
$a->a = new Node;
zv_on_destruct($a->next, '$a = 0;');
zv_on_destruct($a->a, 'unset($a->next);');
