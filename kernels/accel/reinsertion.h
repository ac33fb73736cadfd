// Improves a binary tree by moving branches to where they add the least area (Meister and Bittner 2018).
#pragma once

#include "kernels/accel/linked_tree.h"
#include "kernels/core/progress.h"

namespace lucida::kernels {

/// The tree may grow deeper.
void reinsert_branches(LinkedTree& tree, const Progress& progress);

}  // namespace lucida::kernels
