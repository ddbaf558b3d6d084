// Resources: typed handles to something outside the runtime, which can be closed while still held.
#pragma once

#include <cstdint>
#include <string_view>
#include <zv/detail/handle.hpp>

namespace zv {

// Identified by its address. Must outlive its resources.
struct ResourceType {
  std::string_view name;
  void (*destructor)(void* payload) noexcept;
};

namespace detail {

struct ResourceData : Counted {
  const ResourceType* resource_type;  // null once closed
  void* payload;
  std::uint64_t id;

  void close() noexcept;
};

inline constexpr Counted no_resource{Type::Resource, 0, Counted::immutable};

}  // namespace detail

class Resource : public detail::Handle<Type::Resource, &detail::no_resource> {
 public:
  // Consumes `payload`, unless it throws.
  Resource(const ResourceType& resource_type, void* payload);

  // Counts from 1 in each request, and is never reused.
  std::uint64_t id() const noexcept { return block()->id; }
  bool is_open() const noexcept { return block()->resource_type != nullptr; }
  // "Unknown" once closed, as in PHP.
  std::string_view type_name() const noexcept { return is_open() ? block()->resource_type->name : "Unknown"; }
  // Borrowed. Throws TypeError if the resource is closed or of another type.
  void* payload(const ResourceType& expected) const;
  // Runs the destructor now, unless it has run. The last release does the same.
  void close() const noexcept { block()->close(); }

 private:
  detail::ResourceData* block() const noexcept {
    require(block_->refcount > 0, "use of a dead or moved-from resource");
    return static_cast<detail::ResourceData*>(block_);
  }
};

}  // namespace zv
