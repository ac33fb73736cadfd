// Which node each pixel of a frame shows, run-length encoded on the host.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/vec.h"

namespace lucida::viewer {

class NodeLayer {
 public:
  /// It begins where the one before it in its row ends.
  struct Run {
    int end = 0;
    /// A node's index, or kNone.
    u32 node = kNone;
  };

  /// `ids` go by rows, from top to bottom.
  NodeLayer(ivec2 size, std::span<const u32> ids);

  ivec2 size() const { return size_; }
  std::span<const Run> row(int y) const { return {runs_.data() + starts_[y], runs_.data() + starts_[y + 1]}; }

 private:
  ivec2 size_;
  std::vector<Run> runs_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace lucida::viewer
