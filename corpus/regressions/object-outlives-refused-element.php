<?php
// An object that is assigned an element is held while the refused value is dropped.
$a = new Node;
$b[] = new Node;
zv_on_destruct($b[0], '$a = 0; new Node;');
$a[] = array_shift($b);
$a = new Node;
$b[] = new Node;
zv_on_destruct($b[0], '$a = 0; new Node;');
$a[0] .= array_shift($b);
