// All that the command prints, from any thread, and how it learns that the user wants it to stop.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

namespace zvfuzz {

// To standard output, as it is. Throws if that fails.
void put(std::string_view text);
// A line on standard error, made printable.
void note(std::string_view line);
void complain(const std::exception& error);
// On a terminal, a line that the next one overwrites, and empty to clear it. Elsewhere, a note now and then.
void show_progress(std::string_view line);

// With control characters other than line breaks escaped.
std::string printable(std::string_view text);
// As one word of a shell command.
std::string shell_word(std::string_view text);
// The zvfuzz command with these arguments, ready to paste.
std::string own_command(std::string_view arguments);
// `1,234`
std::string grouped(std::uint64_t number);
// `1 input`, `2 inputs`
std::string counted(std::uint64_t number, std::string_view noun);

// From now on Ctrl-C, SIGTERM and SIGHUP only make `interrupted` true.
void catch_interrupts();
bool interrupted();

}  // namespace zvfuzz
