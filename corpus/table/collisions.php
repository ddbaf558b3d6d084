<?php
zv_hash(1, 7);
$a = [];
zv_fill($a, 40, 'k', 1);
zv_drain($a, 20, 'k', 2);
isset($a['k39']);
zv_add($a, 'k2', 1);
zv_compact($a);
array_key_exists('k2', $a);
