<?php
$a = [1, 2];
$a[1] = new Node;
zv_on_destruct($a[1], '$a["key"] = 3; $b = $this;');
$a[1] = 0;
unset($b);
