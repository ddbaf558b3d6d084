// A cheap guess of what a program's variables hold, so that most generated statements do real work.
//
// It may be wrong in any way: a wrong guess costs an Error or a missed key, which are worth testing too.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "fuzz/program/fixtures.hpp"
#include "fuzz/program/program.hpp"

namespace zvfuzz {

struct Members;

// One value. Places that are bound by reference share a Shape.
struct Shape {
  Hint type = Hint::none;           // none: null or undefined
  std::uint32_t size = 0;           // elements or bytes
  const Scalar* literal = nullptr;  // the value, if it is known
  Members* members = nullptr;       // of an array or an object, and never null for those

  [[nodiscard]] bool is_container() const { return members != nullptr; }
};

// Some of an array's elements or an object's properties.
struct Members {
  struct Member {
    Scalar key;
    Shape* shape = nullptr;
  };
  static constexpr std::size_t capacity = 12;

  [[nodiscard]] std::span<const Member> known() const { return {slots.data(), used}; }
  Member* find(const Scalar& key);

  std::size_t used = 0;
  std::int64_t next_key = 0;
  const Operand* last_fill = nullptr;  // the operands of the latest zv_fill
  std::string_view class_name;
  std::array<Member, capacity> slots;
};

class Guess {
 public:
  // Forgets everything.
  void start(std::span<const Callable> callables);
  // The statement's nodes must outlive the guess's use.
  void observe(const Statement& statement);

  [[nodiscard]] const Shape& variable(std::string_view name) const;
  [[nodiscard]] const Shape& at(const Place& place) const;
  [[nodiscard]] bool is_open(Family family, std::int64_t handle) const;
  // The variable whose array the cursor was opened on.
  [[nodiscard]] std::string_view walked_by(std::int64_t cursor) const {
    return walked_[static_cast<std::size_t>(cursor)];
  }
  [[nodiscard]] std::span<const Callable> callables() const { return callables_; }
  [[nodiscard]] bool keys_collide() const { return keys_collide_; }

 private:
  // Variables are told apart by their first letter alone.
  using Variables = std::array<Shape*, 32>;

  Shape* new_shape(const Shape& shape);
  Shape new_container(Hint type);
  Shape copy_of(const Shape& shape);
  Shape*& member(Shape& container, const Scalar& key);
  [[nodiscard]] std::size_t root_of(const Place& place) const;
  [[nodiscard]] Scalar key_of(const Step& step, const Shape& container) const;
  [[nodiscard]] Shape* find(const Place& place, std::size_t steps) const;
  Shape*& write(const Place& place);
  Shape read(const Operand& operand);
  Shape evaluate(const Statement& statement);
  Shape call(const Statement& statement);
  Shape derive(const Statement& statement);
  void change_array(const Statement& statement);
  void unset(const Place& place);
  void change_scope(const Statement& statement);
  void track_handle(const Statement& statement);

  std::span<const Callable> callables_;
  Variables variables_{};
  Variables globals_{};  // while in a call
  std::size_t call_depth_ = 0;
  std::array<std::uint8_t, 32> open_handles_{};  // a bit a handle, by Family
  std::array<std::string_view, handle_count> walked_{};
  bool keys_collide_ = false;

  Arena nodes_;  // every Shape and Members since the start
};

}  // namespace zvfuzz
