<?php
$a = new Node;
$a->next = $a;
$a->file = zv_resource();
zv_on_destruct($a, '$this->next = null;');
unset($a);
gc_collect_cycles();
