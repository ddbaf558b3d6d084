// An extension has state, so an input can fail for what an earlier one left. This keeps the likely ones.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "fuzz/program/program.hpp"

namespace zvfuzz::calls {

class History {
 public:
  // Keeps the input as the latest that got through to each of those callees. Requests are numbered.
  void add(std::span<const Statement> input, std::span<const std::size_t> callees, std::uint64_t request);
  // Writes the most recent as one program, to go before an input of that request, where totals.hpp says.
  void save(std::uint64_t request) const;

 private:
  struct Entry {
    std::string input;
    std::uint64_t number = 0;  // 0 for none
    std::uint64_t request = 0;
  };

  std::vector<Entry> by_callee_;
  std::string encoded_;
  std::uint64_t count_ = 0;
};

}  // namespace zvfuzz::calls
