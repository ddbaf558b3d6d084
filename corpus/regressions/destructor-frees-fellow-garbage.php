<?php
new Record;
$a = new Node;
$a->b = $a;
$a->a = new Node;
zv_on_destruct($a, '$this->a = 0;');
$a = 0;
gc_collect_cycles();
