<?php
// As minimum-with-tail-is-a-float, for a key.
$a = [PHP_INT_MIN => 0, 0, '-9223372036854775808 ' => 0];
ksort($a);
