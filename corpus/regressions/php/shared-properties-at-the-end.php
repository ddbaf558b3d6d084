<?php
// As collection-skips-shared-properties, in the teardown.
$a = new Node;
$a->a = $a;
$a->this = &$a;
$a->kind['a'][] = 0;
$a->k178 = $a->kind;
$a->k178[''] = &$a->k178;
$a = (object) $a->k178;
