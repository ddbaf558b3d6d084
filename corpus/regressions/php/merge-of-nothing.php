<?php
// array_merge() may have no argument.
$a = array_merge();
