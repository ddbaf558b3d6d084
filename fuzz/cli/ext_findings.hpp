// What a finding in an extension has beyond others: source lines, its own test, and a note of where it is
// from.
#pragma once

#include "fuzz/cli/extension.hpp"
#include "fuzz/cli/report.hpp"

namespace zvfuzz {

// Empty without debug information.
std::vector<Row> source_rows(const Extension& extension, const Finding& finding);

// The function that a failed fuzzing process names in its log, if any.
std::string culprit_in(std::string_view log);

// Damage that shows outside any call is laid to the last one. This drops such calls while it still shows.
Failure without_bystanders(Replay& replay, Failure failure);

// Whether it fails in the same way with no call of the extension, from a bug of PHP's that the arguments
// meet.
bool is_phps_own(Replay& replay, const Failure& failure);

struct CallTest {
  std::string phpt;
  std::string outcome;  // of a trial without the audit; empty if there was none
};
CallTest test_for(const Extension& extension, const Failure& failure);

// Comments for the end of a saved program, which name the extension and its PHP.
std::string origin_note(const Extension& extension);
// Fills in what the options leave open from that note, in the file or in the saved program beside it.
EngineOptions with_origin(EngineOptions options, const fs::path& file);

}  // namespace zvfuzz
