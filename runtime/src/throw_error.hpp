// Throws an Error whose message is put together from pieces.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <zv/error.hpp>

namespace zv::detail {

[[noreturn, gnu::cold]] inline void throw_error(ErrorKind kind,
                                                std::initializer_list<std::string_view> pieces) {
  std::string message;
  for (const std::string_view piece : pieces) message += piece;
  throw Error(kind, message);
}

}  // namespace zv::detail
