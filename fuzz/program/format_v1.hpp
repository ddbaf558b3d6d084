// The tags and short forms of byte format 1. Stored inputs depend on every number and table here, so none may
// change, even when the fixtures that they abbreviate do.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

#include "fuzz/program/program.hpp"

namespace zvfuzz::v1 {

// A size is one byte, or this byte and then a varint.
inline constexpr unsigned long_size = 0xFF;
// Set in a statement's first byte, above the opcode, if a target follows.
inline constexpr unsigned stores = 0x80;

// A place starts with the byte 0fssnnnn: a flag, the number of steps and a name.
inline constexpr unsigned concatenates = 0x40;  // the flag, on a target
inline constexpr unsigned keyed = 0x40;         // the flag, in an array literal: a key and a value follow
inline constexpr unsigned steps_shift = 4;
inline constexpr unsigned counted_steps = 3;  // the number is in the next byte
inline constexpr unsigned name_mask = 0x0F;
inline constexpr unsigned indirect_name = 14;  // a place follows
inline constexpr unsigned spelled_name = 15;   // a size and the name follow

// Repeats make random bytes meet on the same few variables.
using Names = std::array<std::string_view, spelled_name>;
inline constexpr Names variables{"a", "b", "c", "d", "e", "f",    "g", "h",
                                 "a", "b", "c", "a", "b", "this", "a"};
inline constexpr Names words{"a",    "b",  "c",    "d",    "e",      "f",    "g", "h",
                             "next", "id", "tags", "kind", "secret", "name", "k"};

// A step is a scalar literal, or the byte 0kkknnnn: a kind and a name.
inline constexpr std::array step_kinds{
    Step::Kind::append,   Step::Kind::append,   Step::Kind::variable_key, Step::Kind::variable_key,
    Step::Kind::property, Step::Kind::property, Step::Kind::property,     Step::Kind::variable_property};

// Literals. Each range ends where the next begins.
inline constexpr unsigned literal = 0x80;
inline constexpr unsigned small_integer = 0x80;   // 0 to 47
inline constexpr unsigned small_negative = 0xB0;  // -1 to -8
inline constexpr unsigned constant = 0xB8;        // one of `constants`
inline constexpr unsigned word = 0xC8;            // one of `words`
inline constexpr unsigned real = 0xD7;            // 8 bytes, low first
inline constexpr unsigned wide_integer = 0xD8;    // 1 to 8 bytes, low first, signed
inline constexpr unsigned string = 0xE0;          // 0 to 14 bytes, or a size and that many
inline constexpr unsigned array = 0xF0;           // 0 to 14 elements, or a size and that many
inline constexpr unsigned sized = 15;             // added to `string` or `array`

inline constexpr std::array<Scalar, word - constant> constants{
    Scalar{},
    Scalar::of_bool(false),
    Scalar::of_bool(true),
    Scalar::of_integer(std::numeric_limits<std::int64_t>::min()),
    Scalar::of_integer(std::numeric_limits<std::int64_t>::max()),
    Scalar::of_real(0.0),
    Scalar::of_real(-0.0),
    Scalar::of_real(1.0),
    Scalar::of_real(1.5),
    Scalar::of_real(std::numeric_limits<double>::infinity()),
    Scalar::of_real(-std::numeric_limits<double>::infinity()),
    Scalar::of_real(std::numeric_limits<double>::quiet_NaN()),
    Scalar::of_string("0"),
    Scalar::of_string("1"),
    Scalar::of_string("-1"),
    Scalar::of_string("this"),
};

struct Callee {
  CallKind kind;
  std::string_view name;
  bool operator==(const Callee&) const = default;
};

// A callee is one of these, or this byte plus its CallKind and then a size and its name.
inline constexpr unsigned spelled_callee = 0xFC;
inline constexpr std::array callees{
    Callee{CallKind::construct, "stdClass"},
    Callee{CallKind::construct, "Node"},
    Callee{CallKind::construct, "Record"},
    Callee{CallKind::construct, "Magic"},
    Callee{CallKind::construct, "Shape"},
    Callee{CallKind::construct, "Example"},
    Callee{CallKind::static_method, "Record::make"},
    Callee{CallKind::static_method, "Record::getSecret"},
    Callee{CallKind::static_method, "Shape::sides"},
    Callee{CallKind::method, "getSecret"},
    Callee{CallKind::method, "reveal"},
    Callee{CallKind::method, "setSecret"},
    Callee{CallKind::method, "make"},
    Callee{CallKind::method, "setName"},
    Callee{CallKind::function, "hello_world"},
    Callee{CallKind::function, "string_keys"},
    Callee{CallKind::function, "zv_as_bool"},
    Callee{CallKind::function, "zv_as_int"},
    Callee{CallKind::function, "zv_as_float"},
    Callee{CallKind::function, "zv_as_string"},
    Callee{CallKind::function, "zv_as_array"},
    Callee{CallKind::function, "zv_as_object"},
};

}  // namespace zvfuzz::v1
