<?php
// As nested-collection-leaves-garbage, hidden until the other garbage is collected.
$a = new Node;
zv_on_destruct($a, '$a = $this;');
$a = 0;
$a->a = new Node;
$a->tags = new Node;
zv_on_destruct($a->tags, '$a = 0;');
zv_on_destruct($a->a, '$a->tags = 0; $this->a = $this; gc_collect_cycles();');
$a->a = $a;
gc_collect_cycles();
