// Modules, the engine that starts them once, and the requests that then share it.
#pragma once

#include <forward_list>
#include <span>
#include <string_view>
#include <vector>
#include <zv/function.hpp>
#include <zv/request.hpp>

namespace zv {

class Engine;

// Constant data. Start-up hooks run in the order of the modules and shutdown hooks in reverse; a module
// whose start-up hook throws is not shut down.
struct Module {
  std::string_view name;
  std::string_view version;
  std::string_view info;
  std::span<const Function> functions = {};

  // Outside any request: the place to declare classes.
  void (*startup)(Engine& engine) = [](Engine&) {};
  void (*shutdown)() noexcept = []() noexcept {};
  // Inside the request, on its thread. The global variables exist before the one and after the other.
  void (*request_startup)() = [] {};
  void (*request_shutdown)() noexcept = []() noexcept {};
};

namespace detail {

// The modules that have started; on destruction it calls one of their shutdown hooks, last first.
struct StartedModules {
  void (*Module::*hook)() noexcept;
  std::span<const Module* const> modules = {};

  void shut_down() noexcept;
  ~StartedModules() { shut_down(); }
};

}  // namespace detail

// Nothing in an engine changes after its constructor, so any number of requests may use it: in sequence,
// one on each thread, or in processes forked from this one. It must outlive them.
class Engine {
 public:
  // Borrows the modules and starts them. A name that two functions or two classes share throws Error.
  explicit Engine(std::vector<const Module*> modules);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // For a start-up hook, which then completes the class. Borrows `methods`.
  ClassEntry& declare_class(std::string_view name, std::span<const Function> methods = {},
                            const ClassEntry* parent = nullptr);

  std::span<const Module* const> modules() const noexcept { return modules_; }
  // Borrowed, or null. Case does not count. stdClass is always there.
  const Function* find_function(std::string_view name) const noexcept;
  const ClassEntry* find_class(std::string_view name) const noexcept;

  // An unknown function throws Error.
  Value call(std::string_view name, std::span<const Value> arguments = {}) const;

 private:
  std::vector<const Module*> modules_;
  std::forward_list<ClassEntry> classes_;  // newest first, so that a subclass goes before its parent
  detail::StartedModules started_{&Module::shutdown};
};

// A Request with the modules' request hooks around it.
class EngineRequest {
 public:
  explicit EngineRequest(const Engine& engine, const RequestOptions& options = {});
  EngineRequest(const EngineRequest&) = delete;
  EngineRequest& operator=(const EngineRequest&) = delete;
  ~EngineRequest();

  // Calls the destructors, then the shutdown hooks, then ends the Request.
  RequestReport end();

 private:
  Request request_;
  detail::StartedModules started_{&Module::request_shutdown};
};

}  // namespace zv
