// PTX a line at a time, with the place in the source that each line came from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lucida::lab::live {

struct PtxLine {
  /// With its indent.
  std::string_view text;
  /// Of the user's file. For code from a header, it is the line that the code was inlined into.
  int source_line = 0;
  /// The code is from one of the picture kernels' headers.
  bool ours = false;
};

/// Leaves out the line tables themselves.
std::vector<PtxLine> ptx_lines(std::string_view ptx);
/// For people: each run of instructions follows its line of `source`, as a comment.
std::string annotated_ptx(std::string_view ptx, std::string_view source);

}  // namespace lucida::lab::live
