// Turns binary trees into wide ones, on either back end.
#pragma once

#include <optional>

#include "kernels/accel/binary_bvh_set.h"
#include "kernels/accel/wide_bvh_set.h"
#include "kernels/core/progress.h"

namespace lucida::kernels {

/// A wide node whose children are chosen, but which is not yet written.
struct NodeDraft {
  /// The binary node that it stands for; kNone for the root of an empty tree.
  u32 binary;
  u32 first_child;
  /// Four bits a slot: which of the gathered children it holds.
  u32 order;
};

/// `drafts` has room for a node for each leaf and each tree, and starts with the trees' roots. The leaves get
/// ids, but no corners. Gives nothing if a tree would be deeper than kMaxTreeDepth. The SBVH builder,
/// which runs on the CPU, passes its Progress: the work then takes longer over the slots' order, and can be
/// cancelled.
std::optional<WideBvhSet> collapse(const Device& device, const BinaryBvhSet& binary, u32 trees, u32 leaves,
                                   NodeDraft* drafts, const Progress* sbvh);

}  // namespace lucida::kernels
