#include "kernels/exec/parallel.h"

#include <tbb/parallel_for.h>

namespace lucida {

void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
  using Range = tbb::blocked_range<std::size_t>;
  // Otherwise an exception in an enclosing loop would make this one return quietly, with its work undone.
  tbb::task_group_context own(tbb::task_group_context::isolated);
  tbb::parallel_for(Range(0, count), [&body](const Range& range) { body(range.begin(), range.end()); }, own);
}

}  // namespace lucida
