<?php
// Twenty digits count as beyond every integer, on the side of their sign, even if an exponent makes them zero.
'4' == '18446744073709551616e-400';
'-18446744073709551616e-400' <=> '-4';
'18446744073709551616e-400' <=> '-18446744073709551616e-400';
