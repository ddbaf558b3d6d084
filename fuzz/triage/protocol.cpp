// Packs requests and verdicts, and frames them on a socket.
#include "fuzz/triage/protocol.hpp"

#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <type_traits>

namespace zvfuzz {
namespace {

// Each type lists its fields once, for packing and unpacking alike.
void fields(auto& visit, Request& it) { visit(it.input, it.diagnose, it.cpu_limit); }
void fields(auto& visit, Remark& it) { visit(it.statement, it.outcome, it.reason); }
void fields(auto& visit, Site& it) { visit(it.label, it.offset, it.is_data); }
void fields(auto& visit, Finding& it) {
  visit(it.kind, it.topic, it.message, it.expected, it.actual, it.block, it.statement, it.known, it.function,
        it.sites, it.leaks);
}
void fields(auto& visit, RunResult& it) {
  visit(it.finding, it.operations, it.bulk_elements, it.skipped, it.over_budget_at, it.uncompared_from,
        it.excused, it.excused_at, it.excused_in_teardown);
}
void fields(auto& visit, Verdict& it) {
  visit(it.result, it.made_by, it.freed_by, it.report, it.output, it.remarks, it.cpu_seconds);
}

constexpr const char* out_of_step = "zvfuzz and the fuzz target come from different builds; run ci/build.sh";

// Walks a value. `copy` either reads or overwrites the bytes that it is shown.
template <class Copy>
struct Walker {
  Copy copy;
  std::size_t longest = SIZE_MAX;  // of any string or vector

  void operator()(auto&... values) { (walk(values), ...); }

  template <class Value>
  void walk(Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      copy(&value, sizeof value);
    } else {
      fields(*this, value);
    }
  }
  template <class Value>
  void walk(std::optional<Value>& value) {
    bool present = value.has_value();
    walk(present);
    if (present) walk(value ? *value : value.emplace());
  }
  template <class Value>
  void walk(std::vector<Value>& values) {
    walk_size(values);
    for (Value& value : values) walk(value);
  }
  void walk(std::string& text) {
    walk_size(text);
    copy(text.data(), text.size());
  }
  void walk_size(auto& container) {
    std::size_t size = container.size();
    walk(size);
    if (size > longest) throw std::runtime_error(out_of_step);
    container.resize(size);
  }
};

std::string pack_value(auto& value) {
  std::string bytes;
  const auto append = [&](void* data, std::size_t size) { bytes.append(static_cast<char*>(data), size); };
  Walker<decltype(append)>{append}(value);
  return bytes;
}

template <class Value>
Value unpack_value(std::string_view bytes) {
  const auto take = [&](void* data, std::size_t size) {
    if (size > bytes.size()) throw std::runtime_error(out_of_step);
    std::memcpy(data, bytes.data(), size);
    bytes.remove_prefix(size);
  };
  Value value;
  Walker<decltype(take)>{take, bytes.size()}(value);
  if (!bytes.empty()) throw std::runtime_error(out_of_step);
  return value;
}

// `move(offset)` sends or receives some of the bytes from there on.
bool transfer(std::size_t size, auto move) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t moved = move(done);
    if (moved == 0 || (moved < 0 && errno != EINTR)) return false;
    if (moved > 0) done += static_cast<std::size_t>(moved);
  }
  return true;
}

bool send_all(int socket, const void* data, std::size_t size) {
  return transfer(size, [&](std::size_t at) {
    return ::send(socket, static_cast<const char*>(data) + at, size - at, MSG_NOSIGNAL);
  });
}

bool receive_all(int socket, void* data, std::size_t size) {
  return transfer(
      size, [&](std::size_t at) { return ::recv(socket, static_cast<char*>(data) + at, size - at, 0); });
}

}  // namespace

std::string pack(Request request) { return pack_value(request); }
std::string pack(Verdict verdict) { return pack_value(verdict); }
Request unpack_request(std::string_view bytes) { return unpack_value<Request>(bytes); }
Verdict unpack_verdict(std::string_view bytes) { return unpack_value<Verdict>(bytes); }

bool send_message(int socket, std::string_view message) {
  const std::size_t size = message.size();
  return send_all(socket, &size, sizeof size) && send_all(socket, message.data(), message.size());
}

std::optional<std::string> receive_message(int socket) {
  std::size_t size = 0;
  if (!receive_all(socket, &size, sizeof size)) return std::nullopt;
  std::string message(size, '\0');
  if (!receive_all(socket, message.data(), size)) return std::nullopt;
  return message;
}

}  // namespace zvfuzz
