// Strings statements together into the sequences that reach deep states: runs of one operation, a write just
// after a copy, a look just after a write, an allocation just after a failure is armed,
// a comparison of two values that were built alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fuzz/program/program.hpp"
#include "fuzz/program/search/composer.hpp"
#include "fuzz/program/search/guess.hpp"
#include "fuzz/program/search/random.hpp"
#include "fuzz/program/search/swarm.hpp"

namespace zvfuzz {

// Writes one program under one swarm.
class Author {
 public:
  // Empties `output`. The guess must have been started.
  Author(const Profile& profile, Arena& arena, Random& random, Guess& guess, std::vector<Statement>& output);

  // Whether the program is to have a large table, which only `open` builds.
  [[nodiscard]] bool is_large() const;
  // Sets the hash now and then, and sometimes builds a large table for the rest to work on.
  void open();
  // Adds about that many new statements.
  void write(std::size_t count);
  // Adds an existing statement.
  void keep(const Statement& statement);
  // Keeps what tends to end the comparison with the oracle, or to starve the heap, for the last statements.
  void plan_length(std::size_t statements);
  // Lets the program touch that many more elements.
  void allow_work(std::uint64_t elements) { budget_ += elements; }

  Composer& composer() { return composer_; }

 private:
  void restore_focus();
  Op draw_operation();
  bool is_focus_empty();
  // Leaves out what the program cannot afford.
  void add(const Statement& statement);
  void note_failure(const Statement& armed);
  void lift_failure();
  void write_one(Op op);
  void write_burst(Op op);
  void write_failure(Op op);
  void sweep_failures();
  void write_twins(Op comparison);
  void write_relative(Op comparison);
  void share_focus();
  void check_focus();
  void script_new_node(const Statement& made);

  Arena& arena_;
  Random& random_;
  Guess& guess_;
  std::vector<Statement>& output_;
  Swarm swarm_;
  Composer composer_;
  std::uint32_t scale_;
  std::uint64_t budget_;  // in elements, as cost_of counts
  std::size_t compared_length_ = 0;
  std::optional<Op> lasting_failure_;  // what armed it
  std::size_t lift_at_ = 0;
};

}  // namespace zvfuzz
