<?php
// As nested-write-uses-freed-table, with the object behind a reference.
$a = new Node;
$a->a = 0;
$a->b = 0;
$a->name = 0;
$b = &$a->tags;
$b = $a;
$b->f = &$b->d;
$b->tags->$c = &$b->g;
