// The account of zv's heap, taken through its public views.
#include "fuzz/subjects/zv_subject.hpp"

#include <algorithm>
#include <zv/inspect.hpp>

#include "fuzz/harness/stepper.hpp"
#include "fuzz/subjects/zv_cells.hpp"
#include "fuzz/subjects/zv_machine.hpp"

namespace zvfuzz {
namespace {

std::string_view or_empty(const char* text) { return text != nullptr ? text : ""; }

void describe_array(const zv::Array& array, BlockFacts& facts, HeapReport& report) {
  facts.broken = or_empty(zv::inspect::check(array));
  if (!facts.broken.empty()) return;
  const std::optional<zv::Element> current = array.current();
  bool before_pointer = true;
  for (const auto [key, value] : array) {
    report.entry(to_cell(key), to_cell(value));
    before_pointer = before_pointer && !(current && &current->value == &value);
    facts.pointer += before_pointer ? 1 : 0;
  }
  facts.next_key = array.next_key().value_or(0);
  const void* const storage = zv::inspect::layout(array).storage;
  if (storage != nullptr && facts.refcount) report.entry({}, Cell::of_block(Type::memory, storage));
}

void describe_object(const zv::Object& object, BlockFacts& facts, HeapReport& report) {
  std::int64_t number = 0;
  for (const zv::Value& property : object.declared())
    report.entry(Cell::of_integer(number++), to_cell(property));
  report.entry(Cell::null(), to_cell(object.dynamic()));
  facts.text = object.class_entry().name();
}

// A base class, so that the machine exists before the stepper does and outlives it.
struct HasMachine {
  ZvMachine zv_machine;
};

class ZvSubject final : private HasMachine, public Stepper {
 public:
  explicit ZvSubject(ZvHeap heap) : Stepper(zv_machine) { zv_machine.is_tracked = heap == ZvHeap::tracked; }

  [[nodiscard]] Capabilities capabilities() const override {
    Capabilities capabilities = Capabilities::all();
    // Garbage holds counts too, and only a walk of the heap finds it.
    capabilities.refcounts = capabilities.live_blocks = zv_machine.is_tracked;
    return capabilities;
  }
  [[nodiscard]] bool may_fail() const override { return zv_machine.hooks.may_fail(); }
  void start(std::span<const Statement> statements) override {
    zv_machine.promises = {};
    Stepper::start(statements);
  }
  void watch_heap(HeapWatcher* watcher) override { zv_machine.hooks.watcher = watcher; }

  void report_roots(HeapReport& report) override {
    std::uint32_t depth = 0;
    for (const zv::Array* const table : zv_machine.symbol_tables)
      report.root(RootKind::variables, depth++, to_cell(*table));
    for (std::uint32_t handle = 0; handle < handle_count; ++handle) {
      report.root(RootKind::held, handle, *held()[handle]);
      if (const zv::Cursor* const cursor = zv_machine.cursors[handle].get()) {
        report.root(RootKind::cursor_variable, handle, to_cell(cursor->variable()));
        if (cursor->element().is_reference())
          report.root(RootKind::cursor_element, handle, to_cell(cursor->element()));
      }
      if (const char* const bytes = raw_blocks().blocks()[handle].bytes) {
        report.root(RootKind::heap_block, handle,
                    Cell::of_block(Type::memory, bytes - zv::heap::user_header_size));
      }
    }
  }

  // What the request itself owns is immutable or out of the program's reach.
  void report_live_blocks(HeapReport& report) override {
    if (!zv_machine.is_tracked) return;
    request_blocks_.clear();
    zv::inspect::request_blocks(request_blocks_);
    std::ranges::sort(request_blocks_);
    zv::heap::walk([&](const zv::Block& block) {
      if (!std::ranges::binary_search(request_blocks_, block.address)) {
        report.live_block(Cell::of_block(type_of(block.kind), block.address));
      }
    });
    for (const void* const address : zv_machine.hooks.persistent)
      report.live_block(Cell::of_block(Type::memory, address));
  }

  BlockFacts describe(Cell block, HeapReport& report) override {
    if (block.is(Type::memory)) return {};
    const Borrowed value(block);
    BlockFacts facts;
    if (!value->counted()->is_immutable()) facts.refcount = value->counted()->refcount;
    if (value->is_string()) {
      facts.text = value->as_string();
      if (value->as_string().c_str()[facts.text.size()] != '\0') facts.broken = "a string must end in NUL";
    } else if (value->is_array()) {
      describe_array(value->as_array(), facts, report);
      if (zv::inspect::layout(value->as_array()).has_cursors &&
          std::ranges::count(zv_machine.cursors, std::unique_ptr<zv::Cursor>()) == handle_count)
        facts.broken = "it keeps the position of a cursor that is closed";
    } else if (value->is_object()) {
      describe_object(value->as_object(), facts, report);
    } else if (value->is_resource()) {
      facts.open = value->as_resource().is_open();
    } else {
      report.entry(Cell::null(), to_cell(value->deref()));
    }
    if (value->counted()->type() != value->type())
      facts.broken = "a block's type must be that of the cells that hold it";
    return facts;
  }

  std::string_view check_engine() override {
    if (const char* const broken = zv::inspect::check_heap()) return broken;
    if (const char* const broken = zv::inspect::check_collector()) return broken;
    const ZvPromises& promises = zv_machine.promises;
    return or_empty(zv_machine.is_tracked ? promises.broken(zv_machine.hooks) : promises.broken());
  }

 private:
  std::vector<const void*> request_blocks_;
};

}  // namespace

std::unique_ptr<Subject> make_zv_subject(ZvHeap heap) { return std::make_unique<ZvSubject>(heap); }

}  // namespace zvfuzz
