// World: one request of the model. It makes values, ends their lives, collects cycles and shuts down.
#pragma once

#include "oracle/value.hpp"
#include "oracle/witness.hpp"

namespace oracle {

// The code that a program attaches to values.
class Host {
 public:
  virtual void destruct(const Value& object) = 0;
  virtual void close(Resource& resource) = 0;

 protected:
  ~Host() = default;
};

// Lives in the arena, and is never destroyed.
class World {
 public:
  explicit World(Host& host, Witness* witness = nullptr);

  Value new_array();
  Value new_object(const Class& type);  // declared properties are null
  Value new_resource();
  void close(Resource& resource);

  // The symbol tables, the global one first and the active one last.
  [[nodiscard]] const Vector<Value>& scopes() const { return scopes_; }
  Value* find_variable(std::string_view name) { return variables().find(Key::of_text(name)); }
  Value* write_variable(std::string_view name) {
    return write_variable(variables(), name);
  }  // null for `this`
  void unset_variable(std::string_view name) { variables().take(Key::of_text(name)); }
  bool bind_global(std::string_view name);
  void enter_call() { scopes_.push_back(new_array()); }
  void leave_call();

  void collect_cycles();
  void run_last_destructors();
  void drop_globals();

  // Set when PHP leaves the order of a sort's result open.
  bool order_is_open = false;
  // Counts the destructors whose turn a collection or the shutdown chose.
  std::size_t scheduled_destructors = 0;

  void tell(Event event, Array& array, Array* other = nullptr, Key key = {}) {
    if (witness_ != nullptr) witness_->saw(event, array, other, key);
  }
  Array::MarkId new_mark_id() { return ++last_mark_id_; }
  [[nodiscard]] const Vector<Counted*>& containers() const { return containers_; }
  void track(Counted& container) { containers_.push_back(&container); }
  // Its last holder has gone.
  void destroy(Counted& counted);

 private:
  Table& variables() { return scopes_.back().array().table; }
  static Value* write_variable(Table& table, std::string_view name);
  void run_destructor(Object& object);
  Vector<Counted*> find_garbage(bool pending_is_live);

  Host& host_;
  Witness* witness_;
  Vector<Counted*> containers_;  // every array, object and reference made, dead or alive, oldest first
  Vector<Value> scopes_;
  std::int64_t last_object_id_ = 0;
  std::int64_t last_resource_id_ = 0;
  Array::MarkId last_mark_id_ = 0;
  bool collecting_ = false;
};

}  // namespace oracle
