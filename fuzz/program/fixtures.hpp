// The classes and functions that programs may call. Each machine defines them in its own terms.
//
//   #[AllowDynamicProperties] class Node { public $next; function __destruct() { /* its script */ } }
//   #[AllowDynamicProperties] class Record {
//     public $id = 1;  public $tags = ['new'];  protected $kind = 'plain';  private $secret;
//     function getSecret() { return $this->secret; }       function reveal() { /* alias of getSecret */ }
//     function setSecret($value) { $this->secret = $value; }
//     static function make() { return new Record; }
//     private function label() { return 'Record'; }        protected function title() { return 'Record'; }
//     static function pry(object $o) { return [$o->label(), $o->title(), $o->secret, $o->kind]; }
//     function local(string $name) { $$name = $this; return $$name; }
//   }
//   class Draft extends Record { public $kind = 'draft';  private $secret = 2;  /* its own label, title, pry
//   */ }
//   #[AllowDynamicProperties] class Magic { function __get($name) { return [$name, $this->$name]; } }
//   abstract class Shape { abstract static function sides();  /* its own pry */ }
//   #[AllowDynamicProperties] class Example { public $name = ''; function setName(string $name) { ... } }
//   function hello_world(string $name) { return "Hello, $name!"; }
//   function string_keys(array $input) { /* the list of its string keys */ }
//   function zv_as_int(int $value) { return $value; }      // likewise bool, float, string, array, object
//   function zv_second($first, ?int $second = null) { return $second; }
//   function zv_strings(string ...$strings) { return $strings; }
//   function zv_pushed($list) { /* has another function append 0 to it through `array &$list` */ }
//   function zv_is_name(string $name) { /* whether `$name` can be written in PHP source */ }
//
// `pry` gives null for whatever its class may not see, and calls no getter. There is no `zv_undefined`.
// They behave as internal functions do: null becomes a scalar parameter's zero, and a wrong number of
// arguments is an Error. `new` ignores its arguments, as no class has a constructor.
#pragma once

#include <array>
#include <string_view>

#include "fuzz/program/program.hpp"

namespace zvfuzz {

struct Callable {
  CallKind kind;
  std::string_view name;
  Hint parameter;  // of the first argument; Hint::none if it takes none
  Hint result;
};

inline constexpr std::array fixture_callables{
    Callable{CallKind::construct, "stdClass", Hint::none, Hint::object},
    Callable{CallKind::construct, "Node", Hint::none, Hint::object},
    Callable{CallKind::construct, "Record", Hint::none, Hint::object},
    Callable{CallKind::construct, "Magic", Hint::none, Hint::object},
    Callable{CallKind::construct, "Shape", Hint::none, Hint::object},
    Callable{CallKind::construct, "Example", Hint::none, Hint::object},
    Callable{CallKind::construct, "Draft", Hint::none, Hint::object},
    Callable{CallKind::static_method, "Record::make", Hint::none, Hint::object},
    Callable{CallKind::static_method, "Record::getSecret", Hint::none, Hint::any},
    Callable{CallKind::static_method, "Shape::sides", Hint::none, Hint::any},
    Callable{CallKind::static_method, "Record::pry", Hint::object, Hint::array},
    Callable{CallKind::static_method, "Draft::pry", Hint::object, Hint::array},
    Callable{CallKind::static_method, "Shape::pry", Hint::object, Hint::array},
    Callable{CallKind::method, "title", Hint::none, Hint::any},
    Callable{CallKind::method, "local", Hint::string, Hint::object},
    Callable{CallKind::method, "getSecret", Hint::none, Hint::any},
    Callable{CallKind::method, "reveal", Hint::none, Hint::any},
    Callable{CallKind::method, "setSecret", Hint::any, Hint::any},
    Callable{CallKind::method, "make", Hint::none, Hint::object},
    Callable{CallKind::method, "setName", Hint::string, Hint::any},
    Callable{CallKind::function, "hello_world", Hint::string, Hint::string},
    Callable{CallKind::function, "string_keys", Hint::array, Hint::array},
    Callable{CallKind::function, "zv_as_bool", Hint::any, Hint::boolean},
    Callable{CallKind::function, "zv_as_int", Hint::any, Hint::integer},
    Callable{CallKind::function, "zv_as_float", Hint::any, Hint::real},
    Callable{CallKind::function, "zv_as_string", Hint::any, Hint::string},
    Callable{CallKind::function, "zv_as_array", Hint::any, Hint::array},
    Callable{CallKind::function, "zv_as_object", Hint::any, Hint::object},
    Callable{CallKind::function, "zv_second", Hint::any, Hint::any},
    Callable{CallKind::function, "zv_strings", Hint::any, Hint::array},
    Callable{CallKind::function, "zv_pushed", Hint::any, Hint::array},
    Callable{CallKind::function, "zv_is_name", Hint::string, Hint::boolean},
    Callable{CallKind::function, "zv_undefined", Hint::none, Hint::any},
};

inline constexpr std::array<std::string_view, 6> fixture_properties{"next", "id",     "tags",
                                                                    "kind", "secret", "name"};

// The row that a call statement names, matched as PHP does without regard to case; null if there is none.
const Callable* find_fixture(const Statement& call);

}  // namespace zvfuzz
