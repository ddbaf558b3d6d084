<?php
// The fixtures and the zv_* operations, for PHP 7.4 to 8.5. An export takes the definitions that it uses.
// Blank lines part the definitions, so none may hold one. None keeps state in a global, and none adds a holder
// or a separation that a program could notice.

final class Zv
{
    public static $held = [];
    public static $loops = [];
    public static $elements = [];
    public static $nodes = [];
    public static $node_count = 0;
    public static $last_node_id = 0;
    public static $destructed = [];
}

function zv_start()
{
    error_reporting(E_ALL & ~(E_WARNING | E_NOTICE | E_DEPRECATED));
    ini_set('memory_limit', '-1');
    ini_set('zend.exception_ignore_args', '1');
    gc_disable();
    zv_unset_globals();
}

function zv_unset_globals()
{
    foreach (array_keys($GLOBALS) as $name) {
        if ($name !== 'GLOBALS') unset($GLOBALS[$name]);
    }
}

// PHP interns literals, and then counts no holders of them.
function zv_fresh($literal)
{
    return is_string($literal) ? strrev(strrev($literal)) : $literal;
}

function zv_take(&$variable)
{
    $value = $variable;
    $variable = null;
    return $value;
}

function zv_writable_name($name)
{
    if ($name === 'this') throw new Error('Cannot re-assign $this');
    return (string) $name;
}

// The key in `$a[$a] = ...`. PHP reads a local variable once the write has made it an array, but $GLOBALS before.
function zv_own_key($value)
{
    return $value === null || $value === false || is_array($value) ? [] : $value;
}

function zv_global($name)
{
    $reference = &$GLOBALS[zv_writable_name(zv_as_string($name))];
}

// An internal function refuses extra arguments.
function zv_arity($given, $wanted)
{
    if ($given !== $wanted) throw new ArgumentCountError();
}

function zv_as_bool(?bool $value)
{
    zv_arity(func_num_args(), 1);
    return (bool) $value;
}

function zv_as_int(?int $value)
{
    zv_arity(func_num_args(), 1);
    return (int) $value;
}

function zv_as_float(?float $value)
{
    zv_arity(func_num_args(), 1);
    return (float) $value;
}

function zv_as_string(?string $value)
{
    zv_arity(func_num_args(), 1);
    return (string) $value;
}

function zv_as_array(array $value)
{
    zv_arity(func_num_args(), 1);
    return $value;
}

function zv_as_object(object $value)
{
    zv_arity(func_num_args(), 1);
    return $value;
}

function zv_second($first, ?int $second = null)
{
    if (func_num_args() > 2) throw new ArgumentCountError();
    return $second;
}

function zv_strings(?string ...$strings)
{
    return array_map('strval', $strings);
}

function zv_pushed(array $list)
{
    zv_arity(func_num_args(), 1);
    $list[] = 0;
    return $list;
}

function zv_is_name(?string $name)
{
    zv_arity(func_num_args(), 1);
    return preg_match('/^[a-zA-Z_\x80-\xff][a-zA-Z0-9_\x80-\xff]*$/D', "$name") === 1;
}

function zv_or_null($action)
{
    try {
        return $action();
    } catch (Error $refused) {
        return null;
    }
}

// Looks at an object as code in the class `$scope` would.
function zv_pry($scope, object $o)
{
    zv_arity(func_num_args(), 2);
    $look = static fn() => [zv_or_null(fn() => $o->label()), zv_or_null(fn() => $o->title()),
        isset($o->secret) ? $o->secret : null, isset($o->kind) ? $o->kind : null];
    return $look->bindTo(null, $scope)();
}

function hello_world(?string $name)
{
    zv_arity(func_num_args(), 1);
    return "Hello, $name!";
}

function string_keys(array $input)
{
    zv_arity(func_num_args(), 1);
    return array_values(array_filter(array_keys($input), 'is_string'));
}

#[AllowDynamicProperties]
class Node
{
    public $next;
    function __construct() { zv_made($this); }
    function __clone() { zv_made($this); }
    function __destruct() { zv_destruct($this); }
}

#[AllowDynamicProperties]
class Record
{
    public $id = 1;
    public $tags = ['new'];
    protected $kind = 'plain';
    private $secret;
    function getSecret() { zv_arity(func_num_args(), 0); return $this->secret; }
    function reveal() { zv_arity(func_num_args(), 0); return $this->secret; }
    function setSecret($value) { zv_arity(func_num_args(), 1); $this->secret = $value; }
    static function make() { zv_arity(func_num_args(), 0); return new Record; }
    private function label() { return 'Record'; }
    protected function title() { return 'Record'; }
    function local(?string $name) { zv_arity(func_num_args(), 1); zv_writable_name($name); return $this; }
    static function pry(...$arguments) { return zv_pry(self::class, ...$arguments); }
}

#[AllowDynamicProperties]
class Draft extends Record
{
    public $kind = 'draft';
    private $secret = 2;
    private function label() { return 'Draft'; }
    protected function title() { return 'Draft'; }
    static function pry(...$arguments) { return zv_pry(self::class, ...$arguments); }
}

#[AllowDynamicProperties]
class Magic
{
    function __get($name) { return [$name, $this->$name]; }
}

abstract class Shape
{
    abstract static function sides();
    static function pry(...$arguments) { return zv_pry(self::class, ...$arguments); }
}

#[AllowDynamicProperties]
class Example
{
    public $name = '';
    function setName(?string $name) { zv_arity(func_num_args(), 1); $this->name = (string) $name; }
}

function zv_made($node)
{
    Zv::$last_node_id = spl_object_id($node);
    Zv::$nodes[Zv::$last_node_id] = ['number' => ++Zv::$node_count, 'script' => null];
}

function zv_on_destruct($node, $script)
{
    if (!is_a($node, 'Node')) throw new TypeError();
    Zv::$nodes[spl_object_id($node)]['script'] = $script;
}

function zv_destruct($node)
{
    ['number' => Zv::$destructed[], 'script' => $script] = Zv::$nodes[spl_object_id($node)];
    if ($script) $script->call($node);
}

function zv_forget_scripts()
{
    foreach (Zv::$nodes as $id => $node) Zv::$nodes[$id]['script'] = null;
}

// The shutdown calls destructors in order of id, and PHP reuses ids. This uses up those that would put the
// next object before an older one.
function zv_use_up_old_ids()
{
    static $fillers = [];
    while (spl_object_id($filler = new stdClass) <= Zv::$last_node_id) $fillers[] = $filler;
}

// Makes an array of null as a write would. Before PHP 8.3, a plain `[]` has another next key.
function zv_make_array(?array &$array)
{
    if ($array !== null) return;
    $array = [];
    array_splice($array, 0);
}

function zv_separate(&$array)
{
    zv_make_array($array);
    array_push($array);
}

function zv_add(?array &$array, $key, $value)
{
    zv_make_array($array);
    $is_new = !array_key_exists($key, $array);
    zv_separate($array);
    if ($is_new) $array[$key] = $value;
    return $is_new;
}

function zv_clear(&$array)
{
    zv_separate($array);
    // Kept until the array is empty, for the destructors to see. A splice alone would misplace the loops.
    foreach (array_keys($array) as $key) $removed[] = &$array[$key];
    while ($array) array_pop($array);
    array_splice($array, 0);
}

function zv_reserve(&$array, $count)
{
    zv_separate($array);
}

function zv_compact(&$array)
{
    zv_separate($array);
}

// Readies the array of a bulk operation, and returns the number in its first key.
function zv_start_bulk(?array &$array, $first)
{
    zv_make_array($array);
    $number = is_string($first) ? 0 : zv_as_int($first);
    zv_separate($array);
    return $number;
}

function zv_fill(&$array, $count, $first, $stride, $value = null)
{
    $number = zv_start_bulk($array, $first);
    for ($i = 0; $i < $count && is_array($array) && is_int($number); $i++, $number += $stride) {
        $array[is_string($first) ? $first . $number : $number] = func_num_args() > 4 ? $value : $i;
    }
}

function zv_drain(&$array, $count, $first, $stride)
{
    $number = zv_start_bulk($array, $first);
    for (; $count-- > 0 && is_array($array) && is_int($number); $number += $stride) {
        unset($array[is_string($first) ? $first . $number : $number]);
    }
}

function zv_iterate(array $array)
{
    foreach ($array as $value);
}

function zv_nest($value, $depth)
{
    while ($depth-- > 0) $value = [$value];
    return $value;
}

function zv_intern($value)
{
    return $value;
}

function zv_addref($holder, $value)
{
    Zv::$held[$holder] = $value;
}

function zv_release($holder)
{
    return zv_take(Zv::$held[$holder]);
}

// A cursor: a foreach by reference, suspended. It never returns, so that zv_cursor_close does all the releasing.
function zv_loop($cursor, &$array)
{
    yield;
    if (is_array($array)) {
        foreach ($array as $key => &Zv::$elements[$cursor]) {
            yield $key;
            if (!is_array($array)) break;
        }
    }
    yield;
}

function zv_cursor_open($cursor, &$array)
{
    while (isset(Zv::$loops[$cursor])) zv_cursor_close($cursor);
    Zv::$loops[$cursor] = zv_loop($cursor, $array);
    return zv_cursor_next($cursor);
}

function zv_cursor_next($cursor)
{
    if (!isset(Zv::$loops[$cursor])) return null;
    // Released on return, as its destructor may use the cursor.
    $previous = &Zv::$elements[$cursor];
    $key = Zv::$loops[$cursor]->send(null);
    if ($key === null) zv_cursor_close($cursor);
    return $key;
}

function zv_cursor_get($cursor)
{
    return Zv::$elements[$cursor] ?? null;
}

function zv_cursor_set($cursor, $value)
{
    if (isset(Zv::$loops[$cursor])) Zv::$elements[$cursor] = zv_take($value);
}

function zv_cursor_close($cursor)
{
    $element = &Zv::$elements[$cursor];
    unset(Zv::$elements[$cursor], Zv::$loops[$cursor]);
}

function zv_drop_handles()
{
    for ($handle = 0; $handle < 4; $handle++) {
        zv_cursor_close($handle);
        zv_release($handle);
    }
}

// Right only if no destructor has a script to run.
function zv_end_request()
{
    zv_drop_handles();
    zv_unset_globals();
    gc_collect_cycles();
    Zv::$node_count = 0;
}

function zv_calloc($block, $count, $size)
{
    if (!is_int($count * $size)) throw new Error('The size wraps');
}

function zv_strdup($block, ?string $string)
{
}

function zv_resource()
{
    return fopen('php://memory', 'r');
}

function zv_number_resources_from($id)
{
    while ((int) zv_resource() < $id - 1);
}

function zv_close($resource)
{
    if (!is_resource($resource)) throw new TypeError();
    fclose($resource);
}

function zv_debug_dump($value)
{
    ob_start();
    debug_zval_dump($value);
    ob_end_clean();
}

// Gathers a heading and what was dumped under it, and prints them on each flush and after the last destructor.
final class ZvReport
{
    public static $label = 'end';
    public static $outcome = 'done';
    public static $any_order = false;
    static function section($dumped)
    {
        if (self::$label === null) return '';
        if (self::$any_order) sort(Zv::$destructed);
        $text = self::$label . ' ' . self::$outcome;
        if (Zv::$destructed) $text .= ', destructs ' . implode(' ', Zv::$destructed);
        [self::$label, self::$outcome, self::$any_order, Zv::$destructed] = ['end', 'done', false, []];
        $dumped = preg_replace('/\)#\d+/', ')', $dumped);
        if (strlen($dumped) > 4096) $dumped = strlen($dumped) . ' bytes, CRC-32 ' . crc32($dumped) . "\n";
        foreach (explode("\n", $dumped, -1) as $line) $text .= "\n  " . zv_escape($line);
        return "$text\n";
    }
}

function zv_observe()
{
    ob_start('ZvReport::section');
}

function zv_stop_observing()
{
    ZvReport::$label = null;
    zv_forget_scripts();
}

function zv_escape($bytes)
{
    return preg_replace_callback('/[^ -\[\]-~]/', fn($byte) => '\x' . bin2hex($byte[0]), $bytes);
}

function zv_describe($value)
{
    if (is_string($value)) return 'string(' . strlen($value) . ') "' . zv_escape(substr($value, 0, 16)) . '"';
    if (is_float($value)) return 'float(' . preg_replace('/\.0$/', '', var_export($value, true)) . ')';
    if (is_array($value)) return 'array(' . count($value) . ')';
    if (is_object($value)) return 'object(' . get_class($value) . ')';
    if (is_int($value)) return "$value";
    return is_bool($value) || $value === null ? var_export($value, true) : 'resource';
}

function zv_result($value)
{
    ZvReport::$outcome = zv_describe($value);
    return $value;
}

function zv_failed()
{
    ZvReport::$outcome = 'error';
}

function zv_report($label, $any_order = false)
{
    ZvReport::$label = $label;
    ZvReport::$any_order = $any_order;
    ob_flush();
}

// The internal pointer and next key of an array, and of the arrays near the start of it.
function zv_positions($array, $depth)
{
    $copy = $array;
    try {
        $copy[] = 0;
        $next = array_key_last($copy);
    } catch (Error $taken) {
        $next = PHP_INT_MAX;
    }
    $text = ' (pointer ' . zv_describe(key($array)) . ", next $next";
    $left = $depth > 0 ? 8 : 0;
    foreach ($array as $key => $element) {
        if ($left-- === 0) break;
        if (is_array($element)) $text .= '; ' . zv_describe($key) . zv_positions($element, $depth - 1);
    }
    return "$text)";
}

function zv_variables($number, $variables, $dump = true)
{
    unset($variables['GLOBALS']);
    ksort($variables, SORT_STRING);
    foreach ($variables as $name => $value) {
        // PHP does not always define the variable of a write that fails.
        if ($value === null || $value instanceof Error) continue;
        if ($dump && (is_array($value) || is_object($value) || is_string($value))) var_dump($value);
        ZvReport::$outcome = zv_describe($value) . (is_array($value) ? zv_positions($value, 2) : '');
        zv_report("$number \$" . zv_escape($name));
    }
}

// In each child it returns one script, to be run in the global scope. The parent ends each one's output with a NUL.
function zv_fork_each($scripts)
{
    foreach ($scripts as $script) {
        $child = pcntl_fork();
        if ($child < 0) exit(1);
        if ($child === 0) {
            pcntl_alarm(20);
            // Once the last destructor has run, this spares the child the slow shutdown of PHP's modules.
            ob_start(function ($output) {
                file_put_contents('php://stdout', $output);
                pcntl_exec('/bin/true');
            });
            return "?>$script";
        }
        pcntl_waitpid($child, $status);
        echo pcntl_wifsignaled($status) ? 'signal ' . pcntl_wtermsig($status) . "\n" : '', "\0";
    }
    return '';
}
