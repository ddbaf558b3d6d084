// Holds a call to leaving its by-value arguments, and whatever else is shared, as they were.
#pragma once

#include <optional>
#include <unordered_map>

#include "fuzz/harness/finding.hpp"
#include "fuzz/php/audit/trail.hpp"

namespace zvfuzz::calls {

class ArgumentAudit {
 public:
  // Takes a count on each shared value, as a caller's variable would, so that none is the callee's to reuse.
  void before(zend_execute_data* call, const Callee& callee);
  [[nodiscard]] std::optional<Finding> check() const;
  void release_pins();

  struct Pin {
    zval value;
    std::uint32_t argument;
  };
  [[nodiscard]] std::span<const Pin> pins() const { return pins_; }
  // Whether the arguments were too many values to follow.
  [[nodiscard]] bool are_large() const { return watched_.size() >= max_watched; }
  [[nodiscard]] bool has_part(std::uintptr_t block) const {
    return std::ranges::count(watched_, reinterpret_cast<zend_refcounted*>(block), &Watched::counted) > 0;
  }
  // Whether the block is part of an argument, and has fewer counts than before the call.
  [[nodiscard]] bool has_lost_counts(const zend_refcounted* counted) const;
  struct Name {
    const Callee* callee;
    std::string description;
  };
  using Names = std::unordered_map<const void*, Name>;
  // Describes each block that has more counts than before, in case one is never released.
  void name_retained(Names& names) const;

 private:
  static constexpr std::size_t max_watched = 4096;

  // What PHP code can see of a string or an array, short of what its elements hold.
  struct Contents {
    std::size_t size = 0;
    std::uint64_t digest = 0;
    std::uint32_t pointer = 0;
    zend_long next_key = 0;
    bool is_guarded = false;
  };
  struct Watched {
    zend_refcounted* counted;
    std::uint8_t type;
    bool is_constant;  // whether it must not change
    std::uint32_t refcount;
    Contents contents;
  };

  static Contents contents_of(zend_refcounted* counted, std::uint8_t type);
  void watch(zval* value, const Link& link, bool is_constant, std::uint32_t argument);
  [[nodiscard]] const char* change_in(const Watched& watched) const;

  const Callee* callee_ = nullptr;
  std::vector<Pin> pins_;
  std::vector<Watched> watched_;  // each before what it holds
  std::vector<Link> trail_;       // in step with `watched_`
};

}  // namespace zvfuzz::calls
