// The wide nodes that join a few trees into one, chosen by the surface-area heuristic.
#pragma once

#include <vector>

#include "kernels/accel/layout.h"

namespace lucida::kernels {

struct BoundedRoot {
  Bounds box;
  WideNode node;
};

/// Only their topology is set: they need a refit.
struct TopNodes {
  /// The roots are among them, and at most as many others.
  std::vector<WideNode> nodes;
  /// As in WideBvhSet.
  std::vector<u32> levels;
};

TopNodes top_nodes(std::vector<BoundedRoot> roots);

}  // namespace lucida::kernels
