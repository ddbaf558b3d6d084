// Follows what an extension takes from malloc, as pemalloc and most libraries do. No request's end frees
// that.
#pragma once

#include <cstddef>
#include <vector>

#include "fuzz/harness/subject.hpp"
#include "fuzz/php/calls/image.hpp"

namespace zvfuzz::calls::malloc_watch {

// `over_budget` is called from inside malloc, and must end the process. Only the calling thread is followed.
void install(void (*over_budget)());
// Whether new blocks are the extension's. Returns the earlier setting.
bool follow(bool on);
// Null stops the watching.
void watch(HeapWatcher* watcher);

// Of the blocks followed since `forget`, those still live.
std::size_t count();
std::vector<const void*> blocks();
// Those that no variable in the process leads to. It may read the whole heap.
std::vector<const void*> unreachable(const Image& extension);
void forget();

}  // namespace zvfuzz::calls::malloc_watch
