// What an extension offers to call, as reflection declares it and as calls have shown it to be.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "fuzz/php/calls/compared.hpp"
#include "fuzz/program/program.hpp"

namespace zvfuzz::calls {

// A set of these says what a value may be.
namespace sort {
inline constexpr unsigned null = 1, boolean = 2, integer = 4, real = 8, string = 16, array = 32, object = 64,
                          resource = 128, callable = 256;
inline constexpr unsigned any = 2 * callable - 1;
}  // namespace sort

struct ValueType {
  unsigned sorts = 0;                  // none if nothing is declared
  std::vector<std::string> classes{};  // of an object; none for any class
};

struct Formal {
  std::string name;
  ValueType type{};
  bool by_reference = false;
};

struct Callee {
  CallKind kind = CallKind::function;
  std::string name;     // as a statement spells it; empty for a class's operators
  std::string title{};  // `function`, `Class::method` or `Class::{operators}`
  std::string owner{};  // the class
  std::vector<Formal> formals{};
  std::size_t required = 0;
  bool is_variadic = false;
  ValueType result{};
  std::uintptr_t code = 0;
  std::vector<std::string> words{};  // that its code refers to

  // Learned from the calls that got past parameter parsing, as many extensions declare no types.
  unsigned accepted_counts = 0;  // bit n for n arguments
  std::array<unsigned, max_operands> accepted_sorts{};
  std::array<ValueType, max_operands> demanded{};  // by its TypeErrors

  Compared compared{};

  // It stands for what the class's handlers do: clone, casts, comparison, indexing, iteration and the like.
  [[nodiscard]] bool is_operators() const { return name.empty(); }
  // From a message such as `f(): Argument #1 ($x) must be of type array|int, null given`.
  void learn_from_complaint(std::string_view message);
  // Null if it declares none there.
  [[nodiscard]] const Formal* formal(std::size_t argument) const {
    if (argument < formals.size()) return &formals[argument];
    return is_variadic ? &formals.back() : nullptr;
  }
};

class Catalogue {
 public:
  // Call it once the callees are all there.
  void index();
  // `receiver` is the class that a method is called on, if that is known. Null if the callee is not ours.
  [[nodiscard]] const Callee* find(const Statement& call, std::string_view receiver = {}) const;
  [[nodiscard]] std::size_t number(const Callee& callee) const {
    return static_cast<std::size_t>(&callee - callees.data());
  }
  [[nodiscard]] bool is_a(std::string_view class_name, std::string_view ancestor) const;
  void add_sample(std::string_view text);

  std::vector<Callee> callees;
  // For each class of the extension, its parents and interfaces.
  std::unordered_map<std::string_view, std::vector<std::string_view>> ancestors;
  std::vector<std::int64_t> constants;
  std::vector<std::string> words;    // from its binary and its constants
  std::vector<std::string> samples;  // recent results, which a decoder is likely to accept

 private:
  std::unordered_multimap<std::string_view, const Callee*> by_name_;
  std::size_t sample_count_ = 0;
};

}  // namespace zvfuzz::calls
