<?php
// What programs pass to an extension where PHP has no literal, and what their tests check with. It follows the
// rules of library.php.

final class ZvText
{
    public $text;
    function __construct($text) { $this->text = $text; }
    function __toString() { return $this->text . '!'; }
}

#[AllowDynamicProperties]
final class ZvBox implements JsonSerializable
{
    public $value;
    protected $kind = 'box';
    private $copy;
    function __construct($value) { $this->value = $this->copy = $value; }
    #[ReturnTypeWillChange]
    function jsonSerialize() { return [$this->value]; }
    function __wakeup() { $this->copy = [$this->copy]; }
}

final class ZvSleeper
{
    private $value;
    function __construct($value) { $this->value = $value; }
    function __serialize() { return ['value' => $this->value]; }
    function __unserialize($data) { $this->value = $data; }
}

// Whatever it is asked, it throws.
final class ZvThrower implements JsonSerializable
{
    function __toString() { zv_throw(); }
    function __invoke() { zv_throw(); }
    function __serialize() { zv_throw(); }
    function __unserialize($data) { zv_throw(); }
    #[ReturnTypeWillChange]
    function jsonSerialize() { zv_throw(); }
}

// When first used as a string or a callback, it grows or clears a variable, which may be another argument.
final class ZvMeddler
{
    private $victim;
    private $grows;
    function __construct(&$victim, $grows) { $this->victim = &$victim; $this->grows = $grows; }
    function __toString() { return 'turn ' . $this(); }
    function __invoke()
    {
        if ($this->grows === false) $this->victim = null;
        for ($i = 0; $this->grows === true && is_array($this->victim) && $i < 40; $i++) $this->victim["k$i"] = $i;
        $this->grows = null;
        return 1;
    }
}

function zv_first($first = null) { return $first; }

function zv_last(...$all) { return $all[count($all) - 1] ?? null; }

function zv_wrap(...$all) { return $all; }

function zv_order($left = 0, $right = 0) { return is_scalar($left) && is_scalar($right) ? $left <=> $right : 0; }

function zv_label($value = null) { return 'a ' . gettype($value); }

function zv_throw() { throw new Exception('from a callback'); }

function zv_closure($callback) { return fn(...$all) => $callback(...$all); }

function zv_generate($items, $throws)
{
    if (is_array($items)) yield from $items;
    if ($throws) zv_throw();
}

function zv_stream($text)
{
    $stream = fopen('php://memory', 'w+');
    fwrite($stream, $text);
    rewind($stream);
    return $stream;
}

// It stops early, as an iterator may rightly have no end.
function zv_each($items)
{
    $seen = [];
    foreach ($items as $key => $value) if (array_push($seen, $key, $value) > 200) break;
    return $seen;
}

function zv_revive($object) { return unserialize(serialize($object)); }
