// Adds a check to each memory access in a kernel's PTX. A thread that would go out of bounds notes where, and
// exits. That names the line, and spares the GPU a fault, which on an H100 also ends every OpenGL context.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/core/vec.h"

namespace lucida::lab::live {

struct CheckedAccess {
  enum class Kind { kGlobal, kShared, kLocal, kAssert };

  Kind kind = Kind::kGlobal;
  bool writes = false;
  unsigned bytes = 0;
  /// Of the user's file.
  int line = 0;
};

/// In the checked module: the global memory that may be touched, as pairs of an address and a size in bytes.
constexpr const char* kAllowedSymbol = "lucida_allowed";
constexpr int kMostAllowedRanges = 48;
/// A 64-bit word, all ones at first: the least, over the threads, of the access's number above its address.
constexpr const char* kTrespassSymbol = "lucida_trespass";
constexpr int kAddressBits = 48;

struct CheckedPtx {
  std::string ptx;
  /// By number.
  std::vector<CheckedAccess> accesses;
};

/// The module's own variables are always allowed. Accesses through generic pointers, asynchronous copies and
/// the picture kernels' headers are left as they are.
CheckedPtx add_bounds_checks(std::string_view ptx);

}  // namespace lucida::lab::live
