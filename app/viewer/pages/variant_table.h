// The table of a demo's variants. Where it is narrow it leaves columns out, which a row's tooltip still
// gives.
#pragma once

#include "app/viewer/pages/variant_rows.h"

namespace lucida::viewer {

/// Returns the built-in row that was clicked, if any.
const VariantRow* draw_variant_table(std::span<const VariantRow> rows, std::string_view selected);

}  // namespace lucida::viewer
