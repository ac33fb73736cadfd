// Finds the code of a row of a demo's table in the lab's source.
#pragma once

#include "app/lab/source/declarations.h"

namespace lucida::lab {

struct VariantCode {
  /// The row's name, or its end: "global" is the variant of "scattered global".
  std::string_view name;
  /// The function whose table lists it, if any.
  std::string_view table;
  bool on_cpu = false;
  /// Its line in that table, or else the statement that measures it.
  Excerpt entry;
  /// All that it reaches, but for what every variant shares: kernels, what they call, and then the host's
  /// part.
  std::vector<const Declaration*> declarations;
};

/// In the order of the demo's source. It has none if it is no demo of the lab.
std::span<const VariantCode> variant_codes(std::string_view demo);
/// Null if the demo has no such row.
const VariantCode* find_variant_code(std::string_view demo, std::string_view row);

}  // namespace lucida::lab
