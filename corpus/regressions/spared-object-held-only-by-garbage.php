<?php
// After two rounds of destructors a new Node is spared, but only garbage holds it, so it must die with that.
$a = new Node;
$a->a = $a;
$a->h = new Node;
zv_on_destruct($a, '$a->a = $a;');
zv_on_destruct($a->h, '$a = $this;');
$a = new Node;
zv_on_destruct($a, '$a->a = new Node; $a = 0;');
gc_collect_cycles();
