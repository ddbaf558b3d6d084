// Copying and comparing more than 16 bytes.
#include <zv/detail/bytes.hpp>

namespace zv::detail {
namespace {

using Words [[gnu::vector_size(16)]] = std::uint64_t;

Words differ_32(const char* left, const char* right) noexcept {
  return (load<Words>(left) ^ load<Words>(right)) | (load<Words>(left + 16) ^ load<Words>(right + 16));
}

}  // namespace

void copy_long(char* to, std::string_view from) noexcept {
  const std::size_t size = from.size();
  if (!is_medium(size)) return void(std::memcpy(to, from.data(), size));
  std::memcpy(to, from.data(), 32);
  std::memcpy(to + middle_run(size), from.data() + middle_run(size), 32);
  std::memcpy(to + size - 32, from.data() + size - 32, 32);
}

// They are the same size.
bool equal_long(std::string_view left, std::string_view right) noexcept {
  const std::size_t size = right.size();
  if (!is_medium(size)) return std::memcmp(left.data(), right.data(), size) == 0;
  const auto differ = [&](std::size_t at) { return differ_32(left.data() + at, right.data() + at); };
  const Words difference = differ(0) | differ(middle_run(size)) | differ(size - 32);
  return (difference[0] | difference[1]) == 0;
}

}  // namespace zv::detail
