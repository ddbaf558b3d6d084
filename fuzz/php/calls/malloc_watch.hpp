// Follows what an extension takes from malloc, as pemalloc and most libraries do. No request's end frees
// that.
#pragma once

#include <cstddef>
#include <vector>

#include "fuzz/harness/subject.hpp"

namespace zvfuzz::calls::malloc_watch {

// `over_budget` is called from inside malloc, and must end the process. Only the calling thread is followed.
void install(void (*over_budget)());
// Whether new blocks are the extension's. Returns the earlier setting.
bool follow(bool on);
// Null stops the watching.
void watch(HeapWatcher* watcher);

// Of the blocks followed since `forget`, those still live.
std::size_t count();
// Those of them that no variable in the process leads to. It reads the whole heap.
std::vector<const void*> unreachable();
void forget();

}  // namespace zvfuzz::calls::malloc_watch
