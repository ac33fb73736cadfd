// Keeps a viewer that stays open from holding on to memory that it has freed.
#pragma once

namespace lucida::viewer {

/// Affects the whole process. Call it before starting threads.
void return_freed_memory_promptly();

/// Returns the free pages between blocks too. Other threads may wait for it as they allocate.
void trim_heap();

}  // namespace lucida::viewer
