// Zend's values in the harness's terms. Nothing here changes a value or a refcount.
#pragma once

#include "fuzz/harness/observation.hpp"
#include "fuzz/harness/subject.hpp"
#include "fuzz/subjects/zend/engine.hpp"

namespace zvfuzz::zend {

Cell cell_of(const zval* value);
Summary summarise(const zval* value);
TableState table_state(const zend_array* table);
BlockFacts describe(Cell block, HeapReport& report);

// Whether a block of the heap is a zend_array of values. The allocator is not told types, so this goes by
// size, type tag and destructor.
bool is_array_block(const TrackedHeap::Block& block);

}  // namespace zvfuzz::zend
