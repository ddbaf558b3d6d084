<?php
// The statement holds the reference while the destructor drops every other holder.
$a = new Node;
$a->name = clone $a;
$a->c = new Node;
$a->a = clone $a->name;
zv_on_destruct($a->c, '$a = 0;');
$a->c = &$a->name;
