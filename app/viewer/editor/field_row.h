// The row of an inspector's form that edits one declared field.
#pragma once

#include "app/base/param_spec.h"

namespace lucida::viewer::edit {

/// It has a button that resets it if `value` is not `base`. Returns a new value. See edit_value() for `step`.
std::optional<ParamValue> field_row(const ParamSpec& spec, const ParamValue& value, const ParamValue& base,
                                    double step = 0);

}  // namespace lucida::viewer::edit
