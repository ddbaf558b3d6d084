<?php
$name = 'this';
$node = new Node;
zv_on_destruct($node, '$self = $$name; $is_set = isset($$name); $next = $$name->next;');
$node->next = 1;
unset($node);
