<?php
// As word-counts-as-number, which here leads on to recursive-comparison-is-fatal.
$a = [0, '' => 0];
$a[] = &$a;
$b = ['' => 0, ''];
$b[][] = 0;
$a <=> $b;
