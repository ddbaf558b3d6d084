// `zvfuzz targets`: what each target is for, and where its inputs are.
#include <format>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/engine.hpp"
#include "fuzz/program/profiles.hpp"

namespace zvfuzz {

Status list_targets(const CorpusOptions& options) {
  for (const Profile& profile : profiles()) {
    const fs::path seeds = source_folder() / "corpus" / profile.name;
    const fs::path grown = Engine().corpus(options.work, profile.name);
    put(printable(std::format("{:<10}{}\n{:<10}corpus {} ({}), seeds {} ({})\n", profile.name,
                              profile.purpose, "", grown.string(), grouped(files_in(grown).size()),
                              fs::proximate(seeds).string(), programs_under(seeds).size())));
  }
  return Status::clean;
}

}  // namespace zvfuzz
