// Reads loaded segments. It is built without instrumentation, so it may read ASan's red zones.
#include "fuzz/php/calls/image.hpp"

#include <execinfo.h>
#include <link.h>
#include <sanitizer/allocator_interface.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace zvfuzz::calls {

struct Image::Loaded {
  std::uintptr_t base;
  std::vector<Segment> segments{};

  [[nodiscard]] bool holds(const void* address) const {
    return std::ranges::any_of(segments, [&](const Segment& segment) {
      return reinterpret_cast<std::uintptr_t>(address) - segment.start < segment.size;
    });
  }
};

std::vector<Image::Loaded> Image::all_loaded() {
  const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
    Loaded loaded{info->dlpi_addr};
    for (const auto& header : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
      if (header.p_type != PT_LOAD) continue;
      loaded.segments.push_back({info->dlpi_addr + header.p_vaddr, header.p_memsz, header.p_flags});
    }
    static_cast<std::vector<Loaded>*>(list)->push_back(std::move(loaded));
    return 0;
  };
  std::vector<Loaded> all;
  dl_iterate_phdr(add, &all);
  return all;
}

Image::Image(const void* inside) {
  for (Loaded& loaded : all_loaded()) {
    if (!loaded.holds(inside)) continue;
    base_ = loaded.base;
    segments_ = std::move(loaded.segments);
  }
}

const Image::Segment* Image::segment_at(std::uintptr_t address) const {
  const auto holds = [&](const Segment& segment) { return address - segment.start < segment.size; };
  const auto found = std::ranges::find_if(segments_, holds);
  return found == segments_.end() ? nullptr : &*found;
}

std::string_view Image::word_at(std::uintptr_t address) const {
  constexpr std::size_t longest = 24;
  const Segment* segment = segment_at(address);
  // The segment at the base has the names of symbols.
  if (segment == nullptr || segment->flags != PF_R || segment->start == base_) return {};
  const std::string_view rest(reinterpret_cast<const char*>(address),
                              std::min(segment->start + segment->size - address, longest + 1));
  // A byte at a time, as ASan would stop memchr at the first red zone.
  const auto* end = std::ranges::find_if(rest, [](char letter) { return letter < ' ' || letter > '~'; });
  if (end == rest.end() || *end != '\0' || end - rest.begin() < 2) return {};
  // ASan names each literal `.str.7`.
  return rest[0] == '.' && rest[1] == 's' ? std::string_view() : std::string_view(rest.begin(), end);
}

std::vector<std::string> Image::words() const {
  std::vector<std::string> found;
  for (const Segment& segment : segments_) {
    if (segment.flags != PF_R) continue;
    char previous = 0;
    for (const char& letter : std::string_view(reinterpret_cast<const char*>(segment.start), segment.size)) {
      if (std::exchange(previous, letter) != 0) continue;
      const std::string_view word = word_at(reinterpret_cast<std::uintptr_t>(&letter));
      if (!word.empty()) found.emplace_back(word);
    }
  }
  return found;
}

std::vector<std::string> Image::words_used(std::uintptr_t code, std::size_t size) const {
  std::vector<std::string> found;
  const Segment* segment = segment_at(code);
  if (segment == nullptr) return found;
  const std::uintptr_t end = std::min(code + size, segment->start + segment->size);
  for (std::int32_t distance = 0; code + sizeof distance <= end; ++code) {
    std::memcpy(&distance, reinterpret_cast<const void*>(code), sizeof distance);
    const std::string_view word = word_at(code + sizeof distance + static_cast<std::uintptr_t>(distance));
    if (!word.empty() && !std::ranges::contains(found, word)) found.emplace_back(word);
  }
  return found;
}

// More than one, as the innermost may be in an inline function of PHP's.
void Image::add_sites(std::string_view label, std::span<const std::uintptr_t> stack,
                      std::vector<Site>& sites) const {
  const std::size_t most = sites.size() + 3;
  for (const std::uintptr_t address : stack) {
    if (sites.size() < most && segment_at(address) != nullptr) {
      sites.push_back({std::string(label), address - base_});
    }
  }
}

Words words_in(std::uintptr_t start, std::size_t size) {
  const std::size_t slack = -start % sizeof(void*);
  return {reinterpret_cast<const std::uintptr_t*>(start + slack),
          (size - std::min(size, slack)) / sizeof(void*)};
}

const void* heap_block_at(std::uintptr_t word) {
  // Asking ASan is slow, and its heap lies nowhere else.
  if (word >> 32 == 0 || word >> 48 != 0) return nullptr;
  return __sanitizer_get_allocated_begin(reinterpret_cast<const void*>(word));
}

std::vector<Words> Image::variables() const {
  std::vector<Words> found;
  for (const Segment& segment : segments_) {
    if ((segment.flags & PF_W) != 0) found.push_back(words_in(segment.start, segment.size));
  }
  return found;
}

void Image::mark_from(std::span<const Segment> segments, Holders& holders) {
  std::vector<const void*> unread;
  const auto reach = [&](std::uintptr_t word, std::uintptr_t variable) {
    const void* block = heap_block_at(word);
    if (block != nullptr && holders.emplace(block, variable).second) unread.push_back(block);
  };
  for (const Segment& segment : segments) {
    if ((segment.flags & PF_W) == 0) continue;
    for (const std::uintptr_t& variable : words_in(segment.start, segment.size)) {
      reach(variable, reinterpret_cast<std::uintptr_t>(&variable));
    }
  }
  // Breadth first, so that the variable named is the nearest.
  for (std::size_t next = 0; next < unread.size(); ++next) {
    const void* block = unread[next];
    const std::uintptr_t variable = holders[block];
    const auto start = reinterpret_cast<std::uintptr_t>(block);
    for (const std::uintptr_t word : words_in(start, __sanitizer_get_allocated_size(block)))
      reach(word, variable);
  }
}

Image::Holders Image::held_blocks(Holders dead_ends) const {
  mark_from(segments_, dead_ends);
  return dead_ends;
}

Image::Holders Image::blocks_held_by_anything() {
  Holders holders;
  for (const Loaded& loaded : all_loaded()) {
    // ASan's books and libFuzzer's table of compared values hold addresses, but own nothing.
    const bool keeps_books = loaded.holds(reinterpret_cast<const void*>(__sanitizer_get_allocated_begin)) ||
                             loaded.holds(reinterpret_cast<const void*>(current_stack));
    if (!keeps_books) mark_from(loaded.segments, holders);
  }
  return holders;
}

void fill_stack_below() {
  std::array<unsigned char, 2048> frame;
  frame.fill(0xDB);
  asm volatile("" : : "r"(frame.data()) : "memory");
}

std::vector<std::uintptr_t> current_stack() {
  std::array<void*, 24> returns{};
  const auto depth = static_cast<std::size_t>(::backtrace(returns.data(), returns.size()));
  std::vector<std::uintptr_t> stack(depth);
  // A return address may belong to the next line.
  for (std::size_t index = 0; index < depth; ++index)
    stack[index] = reinterpret_cast<std::uintptr_t>(returns[index]) - 1;
  return stack;
}

}  // namespace zvfuzz::calls
