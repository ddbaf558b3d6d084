<?php
// The first is less than 1 but greater than "1", so the order is open.
$a[] = '9999999999999999999' . '0.01e-99';
$a[] = 1;
$a[] = (string) 1;
sort($a);
