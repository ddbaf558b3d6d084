<?php
zv_alloc(0, 100, 1);
zv_alloc(1, 100, 0);
zv_end_request();
zv_realloc(0, 200);
zv_memory_limit(100000);
zv_alloc(1, 200000, 0);
zv_free(0);
