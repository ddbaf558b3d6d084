<?php
// Summary: `unset()` of a declared property uses the object after a destructor has freed it.
// Versions: 7.4 to 8.5
// Verdict: bug
// Condition: object-freed-during-unset
// Shows: as a crash
$a = new Record;
$a->id = new Node;
zv_on_destruct($a->id, '$a = 0;');
unset($a->id);
