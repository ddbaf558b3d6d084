// Turns the reports of ASan, UBSan, libFuzzer and the runtime's misuse traps into findings.
#include "fuzz/triage/crash.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <format>
#include <string>

namespace zvfuzz {
namespace {

// What follows the first `marker`, up to one of `stops`. Empty if there is no marker.
std::string_view after(std::string_view text, std::string_view marker, std::string_view stops = "\n") {
  const std::size_t at = text.find(marker);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + marker.size());
  return text.substr(0, text.find_first_of(stops));
}

// Printable, and with every hexadecimal number left out.
std::string steady(std::string_view line) {
  std::string text(line);
  std::ranges::replace_if(text, [](char byte) { return byte < ' ' || byte > '~'; }, '?');
  for (std::size_t at = text.find("0x"); at != std::string::npos; at = text.find("0x", at + 2)) {
    text.replace(at + 2, text.find_first_not_of("0123456789abcdef", at + 2) - at - 2, "...");
  }
  return text;
}

// The letters of a phrase's first clause, as a word for a signature.
std::string slug(std::string_view phrase) {
  std::string word;
  for (const char byte : phrase.substr(0, phrase.find_first_of(":,("))) {
    const char lower = static_cast<char>(byte | ' ');
    if (lower >= 'a' && lower <= 'z') {
      word += lower;
    } else if (!word.empty() && word.back() != '-') {
      word += '-';
    }
  }
  if (word.ends_with('-')) word.pop_back();
  return word;
}

std::string noun(Type type) {
  if (type == Type::memory) return "a heap block";
  return std::format("{} {}", type == Type::array || type == Type::object ? "an" : "a", name(type));
}

Finding about(const BlockHistory& block, Kind kind, std::string_view predicate) {
  return {.kind = kind,
          .topic = std::string(name(block.type)),
          .message = std::format("{} {}", noun(block.type), predicate),
          .block = block.address};
}

// ASan knows only that a byte of the subject's own heap is poisoned. The ledger knows why.
std::optional<Finding> bad_access(std::string_view report, const Ledger& ledger) {
  const std::string_view digits = after(report, " on address 0x", " ");
  std::uintptr_t byte = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16);
  const std::optional<BlockHistory> block = ledger.block_near(byte);
  if (!block) return std::nullopt;

  const std::string_view verb = report.contains("\nWRITE of size") ? "written" : "read";
  if (block->freed_by && block->contains(byte)) {
    return about(*block, Kind::use_after_free, std::format("is {} after it was freed", verb));
  }
  const auto offset = static_cast<std::ptrdiff_t>(byte - block->address);
  return about(*block, Kind::overflow,
               std::format("of {} bytes is {} at offset {}", block->size, verb, offset));
}

std::optional<Finding> address_error(std::string_view error, std::string_view report, const Ledger* ledger) {
  if (error.empty() || error == "ABRT") return std::nullopt;
  const bool on_heap = error == "use-after-poison" || error == "unknown-crash" || error.starts_with("heap-");
  if (on_heap && ledger != nullptr) {
    if (std::optional<Finding> finding = bad_access(report, *ledger)) return finding;
  }
  Kind kind = Kind::undefined_behaviour;
  if (error.contains("overflow") || error.contains("underflow") || error.contains("-param"))
    kind = Kind::overflow;
  if (error.contains("use-after")) kind = Kind::use_after_free;
  if (error == "double-free") kind = Kind::double_free;
  if (error == "out-of-memory" || error == "allocation-size-too-big") kind = Kind::out_of_memory;
  return Finding{kind, slug(error), std::format("AddressSanitizer reports {}", steady(error))};
}

Finding misuse(std::string_view what) {
  Kind kind = Kind::broken_invariant;
  if (what.contains("dead") || what.contains("after free")) kind = Kind::use_after_free;
  if (what.contains("double free")) kind = Kind::double_free;
  return {kind, slug(what), std::format("the runtime trapped a misuse: {}", steady(what))};
}

// A fuzz target prints a failed check as `zvfuzz: KIND: message`.
std::optional<Finding> failed_check(std::string_view report) {
  for (auto number = 0; number <= static_cast<int>(Kind::out_of_memory); ++number) {
    const auto kind = static_cast<Kind>(number);
    const std::string_view message = after(report, std::format("zvfuzz: {}: ", name(kind)));
    if (!message.empty()) return Finding{kind, "", steady(message)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Finding> read_crash(std::string_view report, const Ledger* ledger) {
  if (ledger != nullptr) {
    const std::optional<BlockHistory> block = ledger->block_being_freed();
    if (block && block->freed_twice) return about(*block, Kind::double_free, "is freed a second time");
  }
  if (const std::string_view what = after(report, "zv: misuse: "); !what.empty()) return misuse(what);
  if (const std::string_view what = after(report, ": runtime error: "); !what.empty()) {
    const std::string_view check = after(report, "SUMMARY: UndefinedBehaviorSanitizer: ", " \n");
    return Finding{Kind::undefined_behaviour, slug(check), steady(what)};
  }
  if (report.contains("libFuzzer: out-of-memory") || report.contains("std::bad_alloc")) {
    return Finding{Kind::out_of_memory, "", "the process ran out of memory"};
  }
  if (std::optional<Finding> finding = failed_check(report)) return finding;
  return address_error(after(report, "SUMMARY: AddressSanitizer: ", " \n"), report, ledger);
}

Finding unexplained_death(int status) {
  if (WIFSIGNALED(status)) {
    return {Kind::undefined_behaviour, "signal",
            std::format("the process died of a signal: {}", ::strsignal(WTERMSIG(status)))};
  }
  return {Kind::broken_invariant, "abort", "the process aborted or exited in the middle of the run"};
}

}  // namespace zvfuzz
