// Lifetimes: destruction order, collection by reachability, and PHP's shutdown.
#include "oracle/world.hpp"

#include <algorithm>

namespace oracle {
namespace {

// Visits what a container holds, in the order that PHP releases it.
template <class Visit>
void for_each_child(Counted& container, Visit visit) {
  if (container.type == Type::array) {
    for (auto& [age, entry] : static_cast<Array&>(container).table) visit(entry.value);
  } else if (container.type == Type::object) {
    auto& object = static_cast<Object&>(container);
    visit(object.dynamic);
    for (Value& property : object.declared) visit(property);
  } else if (container.type == Type::reference) {
    visit(static_cast<Reference&>(container).value);
  }
}

void release_children(Counted& container) {
  for_each_child(container, [](Value& child) { child = {}; });
}

Object* with_pending_destructor(Counted* container) {
  if (container->type != Type::object) return nullptr;
  auto* const object = static_cast<Object*>(container);
  return object->destructor_pending ? object : nullptr;
}

}  // namespace

World::World(Host& host, Witness* witness) : host_(host), witness_(witness) { enter_call(); }

Value World::new_array() {
  auto* const array = make<Array>(Counted{*this, Type::array});
  track(*array);
  return Value::sharing(*array);
}

Value World::new_object(const Class& type) {
  auto* const object = make<Object>(Counted{*this, Type::object}, &type, ++last_object_id_);
  object->declared.resize(type.properties.size(), Value::null());
  object->destructor_pending = type.has_destructor;
  track(*object);
  return Value::sharing(*object);
}

Value World::new_resource() {
  return Value::sharing(*make<Resource>(Counted{*this, Type::resource}, ++last_resource_id_));
}

void World::close(Resource& resource) {
  if (std::exchange(resource.open, false)) host_.close(resource);
}

Value* World::write_variable(Table& table, std::string_view name) {
  if (Value* const variable = table.find(Key::of_text(name))) return variable;
  if (name == "this") return nullptr;
  return &table.find_or_insert(Key::of_string(Value::of_string(name)), Value::null());
}

bool World::bind_global(std::string_view name) {
  Value* const global = write_variable(scopes_.front().array().table, name);
  if (global == nullptr) return false;
  const Value reference = make_reference(*this, *global);
  *write_variable(name) = reference;
  return true;
}

void World::leave_call() {
  const Value left = std::move(scopes_.back());
  scopes_.pop_back();
}

void World::destroy(Counted& counted) {
  if (counted.type == Type::resource) {
    close(static_cast<Resource&>(counted));
  } else if (Object* const object = with_pending_destructor(&counted)) {
    // Dropping the destructor's own hold comes back here, unless the object was resurrected.
    run_destructor(*object);
  } else {
    const Value* const dynamic =
        counted.type == Type::object ? &static_cast<Object&>(counted).dynamic : nullptr;
    if (dynamic != nullptr && dynamic->is(Type::array) && dynamic->counted().holders > 1)
      tell(Event::abandoned, dynamic->array());
    release_children(counted);
  }
}

void World::run_destructor(Object& object) {
  object.destructor_pending = false;
  host_.destruct(Value::sharing(object));
}

// A root is a container with a holder that is not a container. Garbage is what no root reaches.
Vector<Counted*> World::find_garbage(bool pending_is_live) {
  const auto is_dead = [](const Counted* container) { return container->holders == 0; };
  containers_.erase(std::remove_if(containers_.begin(), containers_.end(), is_dead), containers_.end());
  for (Counted* const container : containers_) {
    container->outside_holders = container->holders;
    container->reached = false;
  }
  for (Counted* const container : containers_) {
    for_each_child(*container, [&](const Value& child) {
      if (child.is_counted()) --child.counted().outside_holders;
    });
  }

  Vector<Counted*> unvisited;
  const auto reach = [&](Counted& container) {
    if (!std::exchange(container.reached, true)) unvisited.push_back(&container);
  };
  for (Counted* const container : containers_) {
    if (container->outside_holders > 0 || (pending_is_live && with_pending_destructor(container) != nullptr))
      reach(*container);
  }
  while (!unvisited.empty()) {
    Counted* const container = unvisited.back();
    unvisited.pop_back();
    for_each_child(*container, [&](const Value& child) {
      if (child.is_counted()) reach(child.counted());
    });
  }

  Vector<Counted*> garbage;
  std::ranges::remove_copy_if(containers_, std::back_inserter(garbage), &Counted::reached);
  return garbage;
}

void World::collect_cycles() {
  if (std::exchange(collecting_, true)) return;
  // As in PHP, destructors that keep making garbage cannot keep a collection going.
  constexpr int destructor_rounds = 2;
  for (int round = 0; round < destructor_rounds; ++round) {
    const Vector<Counted*> garbage = find_garbage(false);
    if (garbage.empty()) break;
    // One destructor may release another's object before its turn, but the turns were chosen all the same.
    scheduled_destructors +=
        static_cast<std::size_t>(std::ranges::count_if(garbage, with_pending_destructor));
    for (Counted* const container : garbage) {
      if (witness_ != nullptr) witness_->collecting(*container);
      if (Object* const object = with_pending_destructor(container)) run_destructor(*object);
    }
  }
  // An object that is still pending is spared, unless only garbage holds it. Those die last, oldest first.
  const Vector<Counted*> garbage = find_garbage(true);
  Vector<Value> spared;
  for (Counted* const container : containers_) {
    if (!garbage.empty() && with_pending_destructor(container) != nullptr)
      spared.push_back(Value::sharing(*container));
  }
  for (Counted* const container : garbage) release_children(*container);
  for (Value& object : spared) {
    if (object.counted().holders > 1) object = {};
  }
  for (Value& object : spared) {
    scheduled_destructors += object.is(Type::object) ? 1 : 0;
    object = {};
  }
  collecting_ = false;
}

void World::run_last_destructors() {
  Table& globals = scopes_.front().array().table;
  std::size_t count = 0;
  do {
    count = globals.size();
    for (Age position = globals.end_position(); globals.at(position) != globals.begin();) {
      const auto& [age, variable] = *std::prev(globals.at(position));
      position = age;
      if (variable.value.is(Type::object) && variable.value.counted().holders == 1) {
        scheduled_destructors += variable.value.object().destructor_pending ? 1 : 0;
        globals.take(variable.key);
      }
    }
  } while (count != globals.size());

  // A destructor may make objects, or collect, so each turn looks afresh.
  while (true) {
    const auto oldest = std::ranges::find_if(containers_, with_pending_destructor);
    if (oldest == containers_.end()) break;
    ++scheduled_destructors;
    run_destructor(*with_pending_destructor(*oldest));
  }
}

void World::drop_globals() {
  scopes_.front() = new_array();
  collect_cycles();
}

}  // namespace oracle
