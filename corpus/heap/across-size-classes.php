<?php
zv_alloc(0, 8, 0);
zv_realloc(0, 64);
zv_realloc(0, 5000);
zv_calloc(1, 3, 16, 0);
zv_realloc(0, 1);
zv_strdup(2, 'text', 0);
zv_free(1);
