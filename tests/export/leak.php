<?php
// Compacting turns this table back into a list, where the seeded fault `leak` loses the old storage.
$a = ['key' => "\x00\"??/\\\n*/", 0 => 1.5];
unset($a['key']);
zv_compact($a);
