// Starting and shutting down modules, for the engine and for each request.
#include <zv/module.hpp>

#include "throw_error.hpp"

namespace zv {
namespace {

void require_unused(bool unused, std::string_view name) {
  if (!unused) detail::throw_error(ErrorKind::Error, {"Cannot redeclare ", name});
}

}  // namespace

void detail::StartedModules::shut_down() noexcept {
  for (; !modules.empty(); modules = modules.first(modules.size() - 1)) (modules.back()->*hook)();
}

Engine::Engine(std::vector<const Module*> modules) : modules_(std::move(modules)) {
  for (const Module* module : modules_) {
    for (const Function& function : module->functions) {
      require_unused(find_function(function.name) == &function, function.name);
    }
    module->startup(*this);
    started_.modules = this->modules().first(started_.modules.size() + 1);
  }
}

ClassEntry& Engine::declare_class(std::string_view name, std::span<const Function> methods,
                                  const ClassEntry* parent) {
  require(started_.modules.size() < modules_.size(), "class declared after start-up");
  require_unused(find_class(name) == nullptr, name);
  ClassEntry& class_entry = classes_.emplace_front(name, parent);
  class_entry.methods = methods.data();
  class_entry.method_count = methods.size();
  return class_entry;
}

const Function* Engine::find_function(std::string_view name) const noexcept {
  for (const Module* module : modules_) {
    for (const Function& function : module->functions) {
      if (same_name(function.name, name)) return &function;
    }
  }
  return nullptr;
}

const ClassEntry* Engine::find_class(std::string_view name) const noexcept {
  for (const ClassEntry& class_entry : classes_) {
    if (same_name(class_entry.name(), name)) return &class_entry;
  }
  return same_name(ClassEntry::standard().name(), name) ? &ClassEntry::standard() : nullptr;
}

Value Engine::call(std::string_view name, std::span<const Value> arguments) const {
  const Function* function = find_function(name);
  if (function == nullptr) detail::throw_error(ErrorKind::Error, {"Call to undefined function ", name, "()"});
  return zv::call(*function, arguments);
}

EngineRequest::EngineRequest(const Engine& engine, const RequestOptions& options) : request_(options) {
  for (const Module* module : engine.modules()) {
    module->request_startup();
    started_.modules = engine.modules().first(started_.modules.size() + 1);
  }
}

// The members do the rest: the hooks, then the request.
EngineRequest::~EngineRequest() {
  if (!started_.modules.empty()) request_.call_destructors();
}

RequestReport EngineRequest::end() {
  request_.call_destructors();
  started_.shut_down();
  return request_.end();
}

}  // namespace zv
