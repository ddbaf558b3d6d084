// A PHP program on zv's API, with the oracle's results as its expectations. Link it with zv::runtime and
// GTest::gtest_main, and build both it and the runtime with -fsanitize=address,undefined.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <zv/array_functions.hpp>
#include <zv/compare.hpp>
#include <zv/convert.hpp>
#include <zv/dump.hpp>
#include <zv/function.hpp>
#include <zv/inspect.hpp>
#include <zv/numeric.hpp>
#include <zv/symbols.hpp>
#include <zv/zv.hpp>

using namespace std::string_view_literals;
using zv::Value;
