// Subject: anything that runs statements and lets its heap be audited. The oracle is one too.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "fuzz/harness/cell.hpp"
#include "fuzz/harness/observation.hpp"
#include "fuzz/program/program.hpp"

namespace zvfuzz {

// What a subject reports. The rest is skipped on both sides.
struct Capabilities {
  bool touched = false;      // Observation::touched and container
  bool output = false;       // Observation::output
  bool resources = false;    // Observation::closed_resources
  bool positions = false;    // BlockFacts::next_key and pointer
  bool refcounts = false;    // BlockFacts::refcount, with every holder reported
  bool live_blocks = false;  // Subject::report_live_blocks
  // Destructors within one collection, and at request end, run in the order that the objects were made.
  bool ordered_destructors = false;

  static Capabilities all() { return {true, true, true, true, true, true, true}; }
};

enum class RootKind : std::uint8_t {
  variables,        // a symbol table, as an array; number 0 is the global one
  held,             // zv_addref's count
  cursor_variable,  // the reference to the variable that a cursor walks
  cursor_element,   // the reference to its current element
  heap_block,       // from zv_alloc and its kin
  internal,         // anything else that holds a block; counted but not compared
};

struct BlockFacts {
  std::optional<std::uint32_t> refcount{};  // none for interned, immutable and memory blocks
  std::string_view text{};                  // a string's bytes, or an object's class
  std::size_t size = 0;                     // of a memory block
  std::int64_t next_key = 0;                // the key that an append would use
  std::uint32_t pointer = 0;                // how many elements come before the internal pointer
  bool open = false;                        // a resource
  std::string_view broken{};                // the invariant that fails, if one does
};

// Receives a subject's account of its heap. Every Cell is borrowed, and each one given is one holder.
class HeapReport {
 public:
  virtual void root(RootKind kind, std::uint32_t number, Cell value) = 0;
  // One thing that the block being described holds, in order.
  //   array      (key, value) for each element; variables that are undefined are left out
  //   object     (number, value or undefined) for each declared property, then (null, table) if it has
  //   dynamic ones reference  (null, value)
  // With an undefined key it is counted but not compared: a table's storage, for one.
  virtual void entry(Cell key, Cell value) = 0;
  // Not a holder: says that the allocator has this block.
  virtual void live_block(Cell block) = 0;

 protected:
  ~HeapReport() = default;
};

// Told of a subject's allocations, so that a finding can say who made and who released a block.
class HeapWatcher {
 public:
  virtual void allocated(std::uintptr_t address, std::size_t size, Type type) = 0;
  // Before the allocator touches the block.
  virtual void freeing(std::uintptr_t address) = 0;

 protected:
  ~HeapWatcher() = default;
};

class Subject {
 public:
  virtual ~Subject() = default;

  [[nodiscard]] virtual Capabilities capabilities() const = 0;
  [[nodiscard]] virtual bool supports(const Statement& statement) const = 0;

  // Whether it keeps to the limits on size and work by itself. If not, only the oracle's lead protects it,
  // and an input ends where the oracle stops predicting.
  [[nodiscard]] virtual bool has_limits() const { return true; }

  // Starts a fresh engine. The statements are the whole input, and outlive `finish`.
  virtual void start(std::span<const Statement> statements) = 0;
  // `seen` arrives cleared.
  virtual void execute(const Statement& statement, Observation& seen) = 0;
  // Whether an allocation failure is armed. The subject then runs before the oracle.
  [[nodiscard]] virtual bool may_fail() const { return false; }
  // Runs the remaining destructors, drops every root and collects cycles. What is live afterwards has leaked.
  virtual void drop_roots(Observation& seen) = 0;
  // Ends the engine. After a mismatch `drop_roots` may not have run; after any other finding this is not
  // called.
  virtual void finish() = 0;

  virtual void report_roots(HeapReport& report) = 0;
  // Every live block, reachable or not. It may leave out those without a refcount that are not memory blocks.
  virtual void report_live_blocks(HeapReport& /*report*/) {}
  virtual BlockFacts describe(Cell block, HeapReport& report) = 0;
  // An invariant of the allocator or the collector that fails, if one does.
  virtual std::string_view check_engine() { return {}; }

  // Null stops the watching.
  virtual void watch_heap(HeapWatcher* /*watcher*/) {}
};

}  // namespace zvfuzz
