// The classes and functions that programs may call. Each machine defines them in its own terms.
//
//   #[AllowDynamicProperties] class Node { public $next; function __destruct() { /* its script */ } }
//   #[AllowDynamicProperties] class Record {
//     public $id = 1;  public $tags = ['new'];  protected $kind = 'plain';  private $secret;
//     function getSecret() { return $this->secret; }       function reveal() { /* alias of getSecret */ }
//     function setSecret($value) { $this->secret = $value; }
//     static function make() { return new Record; }
//   }
//   #[AllowDynamicProperties] class Magic { function __get($name) { return [$name, $this->$name]; } }
//   abstract class Shape { abstract static function sides(); }
//   #[AllowDynamicProperties] class Example { public $name = ''; function setName(string $name) { ... } }
//   function hello_world(string $name) { return "Hello, $name!"; }
//   function string_keys(array $input) { /* the list of its string keys */ }
//   function zv_as_int(int $value) { return $value; }      // likewise bool, float, string, array, object
//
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
  Hint parameter;  // Hint::none if it takes no argument; none takes two
  Hint result;
};

inline constexpr std::array fixture_callables{
    Callable{CallKind::construct, "stdClass", Hint::none, Hint::object},
    Callable{CallKind::construct, "Node", Hint::none, Hint::object},
    Callable{CallKind::construct, "Record", Hint::none, Hint::object},
    Callable{CallKind::construct, "Magic", Hint::none, Hint::object},
    Callable{CallKind::construct, "Shape", Hint::none, Hint::object},
    Callable{CallKind::construct, "Example", Hint::none, Hint::object},
    Callable{CallKind::static_method, "Record::make", Hint::none, Hint::object},
    Callable{CallKind::static_method, "Record::getSecret", Hint::none, Hint::any},
    Callable{CallKind::static_method, "Shape::sides", Hint::none, Hint::any},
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
};

inline constexpr std::array<std::string_view, 6> fixture_properties{"next", "id",     "tags",
                                                                    "kind", "secret", "name"};

// The row that a call statement names, matched as PHP does without regard to case; null if there is none.
const Callable* find_fixture(const Statement& call);

}  // namespace zvfuzz
