// The 32 threads of a warp: what it costs when they part ways, and how they work together.
#pragma once

#include "kernels/lab/variant.h"

namespace lucida::lab {

constexpr u32 kMostPaths = 8;

/// Path p repeats x = x * path_factor(p) + 1.
LUCIDA_HD constexpr u32 path_factor(u32 path) { return 1664525U + 8 * path; }

/// Element i takes path i % paths, `rounds` times.
struct Branches {
  const u32* in;
  u32* out;
  std::size_t n;
  u32 paths;
  u32 rounds;
};

Variants<Branches> branch_variants();

constexpr u32 kCollectiveFactor = 0x9e3779b9U;

/// Each group of 32 elements repeats x = x * kCollectiveFactor + collective(x), which keeps memory from
/// being the limit. Places past the end hold 0.
struct Collective {
  const u32* in;
  u32* out;
  std::size_t n;
  u32 repeats;
};

/// The group's sum.
Variants<Collective> sum_variants();
/// How many of the group have their top bit set.
Variants<Collective> vote_variants();
/// The sum of the group up to and including this element.
Variants<Collective> scan_variants();

}  // namespace lucida::lab
