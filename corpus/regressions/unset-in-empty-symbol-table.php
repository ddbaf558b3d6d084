<?php
// Unsetting a variable allocates nothing, even before the symbol table has storage.
zv_fail_allocation(1);
unset($a);
