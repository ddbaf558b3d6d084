<?php
// array_pop takes the next key back below PHP_INT_MAX while that key is taken; appending stops on reaching it.
$a[PHP_INT_MAX] = 1;
$a[9223372036854775806] = 2;
array_pop($a);
$a[] = 3;
$a[] = 4;
