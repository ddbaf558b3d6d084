// The host whose subject is the Zend engine.
#include <cstdlib>

#include "fuzz/php/driver.hpp"
#include "fuzz/php/environment.hpp"
#include "fuzz/subjects/zend/engine.hpp"
#include "fuzz/subjects/zend/subject.hpp"

namespace zvfuzz {
namespace {

zend::Plant asked_plant() {
  const char* const name = std::getenv(plant_variable);
  if (name == nullptr) return zend::Plant::nothing;
  return std::string_view(name) == "leak" ? zend::Plant::leak : zend::Plant::use_after_free;
}

}  // namespace

void run_host(std::vector<char*> arguments) {
  drive(*zend::make_subject(asked_plant()).release(), {PHP_MAJOR_VERSION, PHP_MINOR_VERSION},
        std::move(arguments));
}

}  // namespace zvfuzz
