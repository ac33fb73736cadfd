#include "app/viewer/engine/heap.h"

#include <malloc.h>

namespace lucida::viewer {

// glibc raises both thresholds as large blocks are freed, until each thread's arena keeps up to 64 MiB, and
// models load on every core. Setting one fixes the other too, so that one gets its largest value.
void return_freed_memory_promptly() {
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
}

void trim_heap() { malloc_trim(0); }

}  // namespace lucida::viewer
