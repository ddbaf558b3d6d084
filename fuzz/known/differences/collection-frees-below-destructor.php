<?php
// Summary: The collector spares an object for its destructor, but frees what that holds by way of another's property table.
// Versions: 8.1 to 8.5
// Verdict: bug
// Condition: destructed-holds-collected-properties
// Shows: as a crash
$o = new stdClass;
$n = new Node;
$o->a = [$o, $n];
$n->a = (array) $o;
zv_on_destruct($n, '$b = $this;');
$a = $o->a;
$o = 0;
$n = 0;
gc_collect_cycles();
$a = 0;
gc_collect_cycles();
// Once more for PHP 8.1, which walks an array from its other end.
$o = new stdClass;
$n = new Node;
$o->a = [$n, $o];
$n->a = (array) $o;
zv_on_destruct($n, '$c = $this;');
$a = $o->a;
$o = 0;
$n = 0;
gc_collect_cycles();
$a = 0;
gc_collect_cycles();
