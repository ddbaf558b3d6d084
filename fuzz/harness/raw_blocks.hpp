// The zv_alloc family: raw heap blocks behind numbered handles, each filled with a pattern of its own.
#pragma once

#include <array>

#include "fuzz/harness/step_context.hpp"

namespace zvfuzz {

class RawBlocks {
 public:
  struct Block {
    char* bytes = nullptr;
    std::size_t size = 0;
    bool persistent = false;
    std::size_t phase = 0;  // where in the pattern it starts
  };

  explicit RawBlocks(StepContext& context) : context_(context) {}

  void allocate(std::size_t handle, std::size_t size, bool persistent);
  void allocate_zeroed(std::size_t handle, std::size_t count, std::size_t size, bool persistent);
  void reallocate(std::size_t handle, std::size_t size);
  void duplicate(std::size_t handle, std::string_view text, bool persistent);
  void free(std::size_t handle);
  // Leaves the request's blocks for its end to report, and says how many they are.
  std::size_t abandon_request_blocks();

  [[nodiscard]] const std::array<Block, handle_count>& blocks() const { return blocks_; }

 private:
  void replace(std::size_t handle, char* bytes, std::size_t size, bool persistent);
  void check(const Block& block, std::size_t size);

  StepContext& context_;
  std::array<Block, handle_count> blocks_;
};

}  // namespace zvfuzz
