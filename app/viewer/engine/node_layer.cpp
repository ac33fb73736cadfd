#include "app/viewer/engine/node_layer.h"

namespace lucida::viewer {

NodeLayer::NodeLayer(ivec2 size, std::span<const u32> ids) : size_(size) {
  for (int y = 0; y < size.y; ++y) {
    const u32* row = ids.data() + static_cast<std::size_t>(y) * size.x;
    for (int x = 1; x <= size.x; ++x) {
      if (x == size.x || row[x] != row[x - 1]) runs_.push_back({x, row[x - 1]});
    }
    starts_.push_back(runs_.size());
  }
}

}  // namespace lucida::viewer
