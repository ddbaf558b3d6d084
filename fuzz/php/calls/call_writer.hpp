// Writes calls, each after the statements that build its arguments.
#pragma once

#include <initializer_list>
#include <optional>

#include "fuzz/php/calls/call_table.hpp"
#include "fuzz/php/calls/scalars.hpp"

namespace zvfuzz::calls {

class CallWriter {
 public:
  // It appends to `output`.
  CallWriter(const Catalogue& catalogue, CallTable table, Scalars& scalars, Arena& arena, Random& random,
             std::vector<Statement>& output)
      : catalogue_(catalogue),
        table_(table),
        scalars_(scalars),
        arena_(arena),
        random_(random),
        output_(output) {}

  // Appends a statement, and notes what its target now holds.
  void add(const Statement& statement);
  // Null if the statement calls nothing of the extension's.
  [[nodiscard]] const Callee* callee_of(const Statement& statement) const;

  // Whether it will be turned away, for the number of its arguments or for one that is not set.
  [[nodiscard]] bool is_futile(const Statement& call, const Callee& callee) const;

  void call(const Callee& callee);
  // The same call with one argument new, added or taken away.
  void vary(const Statement& call, const Callee& callee);
  // Shares, changes or drops some variable.
  void disturb();

  // Whether arguments nearly always come from the variables that are there.
  bool reuses_variables = false;

 private:
  static constexpr std::array<std::string_view, 12> names{"a", "b", "c", "d", "e", "f",
                                                          "g", "h", "i", "j", "k", "l"};
  // Of values that are built for the sake of other values.
  static constexpr unsigned max_depth = 3;

  struct Guess {
    unsigned sorts = 0;  // none if the variable is unset
    std::span<const std::string> classes{};
    bool is_result = false;
    bool is_needed = false;              // by the call being written
    Scalar key = Scalar::of_integer(0);  // one that it is likely to have
  };
  // A ValueType that owns nothing.
  struct Wanted {
    unsigned sorts = sort::any;
    std::span<const std::string> classes{};
  };

  // call_writer.cpp
  void begin();
  [[nodiscard]] Guess guess_result(const Statement& statement) const;
  [[nodiscard]] const Guess* guess(const Place& place) const;
  Guess& guess(std::string_view name) { return guesses_[static_cast<std::size_t>(name[0] - 'a')]; }
  [[nodiscard]] bool suits(unsigned sorts, std::span<const std::string> classes, const Wanted& wanted) const;
  Place fresh_variable();
  std::optional<Place> find_variable(const Wanted& wanted);
  Place write_call(const Callee& callee, bool keeps_result);
  std::size_t argument_count(const Callee& callee);
  Operand argument(const Callee& callee, std::size_t index);
  Place receiver(const Callee& callee);
  void operate_on(const Place& object);
  std::optional<Place> produce(const Wanted& wanted);

  // call_values.cpp
  Operand value(const Wanted& wanted);
  Operand new_value(const Wanted& wanted);
  Place in_variable(const Operand& operand);
  Operand string();
  Operand array();
  Operand array_literal(unsigned levels);
  void reshape(const Place& array);
  Operand object(const Wanted& wanted);
  Operand stock_object(std::string_view class_name);
  Operand any_object();
  Operand callback();
  Operand meddler();

  Place element(const Place& base, const Step& step);
  void run(Op op, std::initializer_list<Operand> operands);
  void assign(const Place& target, Op op, std::initializer_list<Operand> operands);
  // These two store the result in a fresh variable.
  Operand make(Op op, std::initializer_list<Operand> operands);
  Operand make(CallKind kind, std::string_view callee, std::initializer_list<Operand> operands);

  const Catalogue& catalogue_;
  CallTable table_;
  Scalars& scalars_;
  Arena& arena_;
  Random& random_;
  std::vector<Statement>& output_;
  std::array<Guess, names.size()> guesses_{};
  unsigned depth_ = 0;
};

}  // namespace zvfuzz::calls
