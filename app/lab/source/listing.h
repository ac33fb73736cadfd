// A variant's source for reading, with the lines that differ from the variant before it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lucida::lab {

struct Listing {
  struct Line {
    std::string text;
    /// In the file that was last named; 0 for the line that names it, and for gaps.
    int number = 0;
    bool changed = false;
  };

  std::vector<Line> lines;
  /// The row that it is compared with; empty for the first.
  std::string compared_with;
};

/// Nothing if the demo has no such row.
std::optional<Listing> variant_listing(std::string_view demo, std::string_view row);

/// For each line of `after`, whether it lies outside a longest subsequence that it shares with `before`.
std::vector<bool> changed_lines(const std::vector<std::string_view>& before,
                                const std::vector<std::string_view>& after);

}  // namespace lucida::lab
