<?php
// Sorting one element while keeping its key leaves the internal pointer where it is.
$a[] = 0;
next($a);
ksort($a);
asort($a);
key($a);
