<?php
// What the test for a finding in an extension checks with. It follows the rules of library.php.

function zv_fail($complaint)
{
    exit("Wrong: $complaint\n");
}

function zv_check_memory($run)
{
    for ($i = 0; $i < 2200; $i++) {
        if ($i === 200) $before = memory_get_usage();
        $run();
        gc_collect_cycles();
    }
    if (memory_get_usage() - $before > 8000) zv_fail('memory grows with every run.');
}

function zv_check_process_memory($run)
{
    $pages = fn() => (int) explode(' ', file_get_contents('/proc/self/statm'))[1];
    for ($i = 0; $i < 100000; $i++) {
        if ($i === 2000) $before = $pages();
        $run();
        gc_collect_cycles();
    }
    if ($pages() - $before > 256) zv_fail('the process grows with every run.');
}

// The variables' contents and internal pointers, and the refcounts in them.
function zv_state($variables)
{
    ob_start();
    debug_zval_dump($variables);
    echo zv_pointers($variables, 4);
    $dump = ob_get_clean();
    preg_match_all('/refcount\((\d+)\)/', $dump, $counts);
    return [preg_replace('/refcount\(\d+\)/', '', $dump), $counts[1]];
}

function zv_pointers($array, $depth)
{
    $text = var_export(key($array), true);
    foreach ($array as $value) if (is_array($value) && $depth > 0) $text .= ' ' . zv_pointers($value, $depth - 1);
    return $text;
}

// New values take the place of any that were freed too early.
function zv_reuse_memory()
{
    for ($size = 1; $size < 1000; $size++) $fillers[] = [strrev(str_repeat('#', $size % 250)), new stdClass];
    return $fillers;
}

function zv_check_state($before, $after)
{
    if ($before[0] !== $after[0]) zv_fail('a variable has changed.');
    elseif (min(array_map(fn($old, $new) => $new - $old, $before[1], $after[1]) ?: [0]) < 0) zv_fail('a refcount has fallen.');
}

// The test's environment has malloc fill freed memory with this byte.
function zv_check_unfreed($result)
{
    if (preg_match('/\xDB|-2604246222170760229/', print_r($result, true))) zv_fail('the result comes from freed memory.');
}

function zv_check_type($result, $name)
{
    $function = strpos($name, '::') ? new ReflectionMethod(...explode('::', $name)) : new ReflectionFunction($name);
    $type = $function->getReturnType() ?? (PHP_VERSION_ID >= 80100 ? $function->getTentativeReturnType() : null);
    $type = $type instanceof ReflectionNamedType ? ($type->allowsNull() ? 'null|' : '') . $type->getName() : "$type";
    foreach (explode('|', $type) as $allowed) {
        $is = "is_$allowed";
        if (in_array($allowed, ['', 'mixed']) || $result instanceof $allowed) return;
        if (in_array($allowed, ['self', 'static']) && $result instanceof $function->class) return;
        if ([$allowed, $result] === ['void', null] || (is_bool($result) && $allowed === var_export($result, true))) return;
        if (function_exists($is) && $is($result)) return;
    }
    zv_fail('the result is ' . gettype($result) . ", not $type.");
}
