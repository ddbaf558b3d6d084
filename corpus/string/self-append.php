<?php
$g = (string) 12;
$g .= $g;
$a[$g] = 1;
$g .= $g;
$f = $g;
$g[1] = 'x';
$f = substr($g, -3, 2);
strlen($f);
