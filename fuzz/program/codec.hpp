// A Program as bytes: a version, then length-prefixed statements. docs/language.md gives the layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/program/program.hpp"

namespace zvfuzz {

// The first byte of a canonical encoding. Any other first byte reads as version 1 too, and always will.
inline constexpr char format_version = 1;
// A later version announces itself with this prefix, which is too long for a fuzzer to meet by chance.
inline constexpr std::string_view later_format_prefix = "\xFFzvfuzz\xFF";

inline std::string_view as_bytes(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// Any bytes give a valid program. It replaces the statements and clears the arena, so copies of `program`
// die. Strings are views into `bytes`, which must outlive the program's use.
void decode(std::string_view bytes, Program& program);
// A program that owns its strings.
Program decode(std::string_view bytes);

// Canonical: two valid programs are equal exactly if their encodings are. Decoding repairs what breaks a rule
// of program.hpp, such as a `[]` that is read or a number out of range, so a round trip makes any program
// valid.
std::string encode(std::span<const Statement> statements);

// The same a statement at a time. A body is a statement's bytes without their length.

// Replaces `bodies` by views into `bytes`.
void split_statements(std::string_view bytes, std::vector<std::string_view>& bodies);
// None for a body that does nothing, as an unassigned opcode does. Strings are views into `body`.
std::optional<Statement> decode_statement(std::string_view body, Arena& arena);
// Each appends a length and a body to `bytes`, which starts as the one byte `format_version`.
void append_statement(const Statement& statement, std::string& bytes);
void append_body(std::string_view body, std::string& bytes);

}  // namespace zvfuzz
