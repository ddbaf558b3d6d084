// var_dump.
#pragma once

#include <string>

#include "oracle/value.hpp"

namespace oracle {

void var_dump(const Value& value, std::string& output);

}  // namespace oracle
