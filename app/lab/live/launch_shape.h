// The grid and block that a kernel's directives ask for, at a problem's size and on a GPU.
#pragma once

#include "app/lab/live/directives.h"
#include "kernels/core/vec.h"

namespace lucida::lab::live {

/// An array is one row.
struct ProblemSize {
  std::size_t width = 1;
  std::size_t height = 1;

  std::size_t count() const { return width * height; }
  bool operator==(const ProblemSize&) const = default;
};

/// What a grid may depend on in a GPU. The defaults are the H100's.
struct GpuSize {
  int multiprocessors = 132;
  int threads_per_multiprocessor = 2048;
};

struct Launch {
  glm::uvec2 grid{1};
  glm::uvec2 block{1};
  std::size_t shared_bytes = 0;

  std::size_t blocks() const { return std::size_t{grid.x} * grid.y; }
  unsigned threads_per_block() const { return block.x * block.y; }
};

/// A picture's grid covers it. Throws a KernelFailure, which names the directive, for a shape that CUDA
/// refuses.
Launch launch_for(const Directives& directives, ProblemSize size, GpuSize gpu = {});
/// Reports what launch_for() would throw at a small size, at its line.
void check_launch_shape(const Directives& directives, std::vector<Diagnostic>& diagnostics);

/// The file with its block's last dimension changed so that it has this many threads. If @block names a
/// constant there, that is what changes. Empty if no such block exists.
std::string with_block_size(std::string text, const Directives& directives, unsigned threads);

}  // namespace lucida::lab::live
