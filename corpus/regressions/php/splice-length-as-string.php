<?php
// A length that overflows only once it has been converted.
$a = [0, 1];
array_splice($a, 1, '9223372036854775807');
