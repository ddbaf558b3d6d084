<?php
// As scalar-as-object-warns, where only a cycle shows it.
$a = new Node;
zv_on_destruct($a, '$a->a = 0; $a->a = $a; $a = 0;');
unset($a);
