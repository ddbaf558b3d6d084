// What a machine saw while it ran one statement. It owns no value, so watching disturbs no refcount.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/harness/cell.hpp"

namespace zvfuzz {

// A value in constant space, references looked through. Equal values have equal summaries on every machine.
struct Summary {
  Type type = Type::undefined;
  std::uint64_t bits = 0;       // a scalar, a string's length, an array's count, or 1 for an open resource
  std::array<char, 16> text{};  // the start of a string or class name
  std::uint64_t tail = 0;       // a digest of a longer string's last bytes

  static Summary of_scalar(Cell scalar);
  static Summary of_string(std::string_view bytes);
  static Summary of_array(std::size_t count) { return {Type::array, count}; }
  static Summary of_object(std::string_view class_name);
  static Summary of_resource(bool open) { return {Type::resource, open ? 1U : 0U}; }

  bool operator==(const Summary& other) const;
};

// As a person reads it, such as `int(3)`; safe to print on a terminal.
std::string describe(const Summary& summary);

// Folds one more element into `Observation::visited`.
std::uint64_t fold(std::uint64_t digest, const Summary& summary);

// A table just before an operation reaches it. It feeds the search and is never compared.
struct TableState {
  std::uint32_t count = 0;
  std::uint32_t holes = 0;
  std::uint32_t capacity = 0;
  std::uint8_t form = 0;  // the subject's own number for the layout, 1 to 3; 0 if no table was reached
  bool shared = false;
  bool has_cursors = false;
  bool pointer_moved = false;  // the internal pointer is not on the first slot
  bool pointer_at_end = false;
};

enum class Outcome : std::uint8_t {
  done,
  error,          // PHP throws an Error here, and the program goes on
  skipped,        // outside the model or past a limit; nothing changed
  out_of_memory,  // met an injected allocation failure
};

// Where a subject met an injected failure, so that the oracle gives up at the same point.
struct FailurePoint {
  std::uint32_t statement;  // counts the statement itself as 0, then those of the destructors that it ran
  std::uint32_t primitive;
  bool operator==(const FailurePoint&) const = default;
};

struct Observation {
  Outcome outcome = Outcome::done;
  std::string_view reason;  // static text, for `error` and `skipped`; not compared
  Summary result;           // undefined if the operation has no result or failed
  // The written or unset place and the array that holds it, read again afterwards (Capabilities::touched).
  Summary touched;
  Summary container;
  std::uint64_t visited = 0;              // zv_iterate: each key, then its value, folded
  std::string output;                     // what var_dump printed (Capabilities::output)
  std::vector<std::uint32_t> destructed;  // in order; a request numbers its Nodes from 1 as it makes them
  std::uint32_t closed_resources = 0;     // Capabilities::resources
  std::vector<FailurePoint> failures;
  std::string broken;               // set by a machine that saw one of its own promises fail
  std::uint64_t bulk_elements = 0;  // not compared
  TableState table;

  // Keeps the buffers.
  void clear();
};

}  // namespace zvfuzz
