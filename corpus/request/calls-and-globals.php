<?php
$a = [1];
zv_enter();
zv_global('a');
$a[] = 2;
$h = 'b';
$$h = $a;
$h = 'this';
$$h = 1;
zv_leave();
zv_end_request();
isset($a);
