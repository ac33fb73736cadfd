// Widgets made from parameter declarations: a label, an editor, a tooltip and a reset button.
#pragma once

#include <initializer_list>
#include <span>

#include "app/base/params.h"

namespace lucida::viewer {

/// The widget alone; returns a new value. Given a `step`, a number is dragged by that much a pixel.
std::optional<ParamValue> edit_value(const ParamSpec& spec, const ParamValue& value, double step = 0);

/// A row of a Form. A value that the declaration refuses leaves the old one.
void draw_param_row(Params& params, Param param, double step = 0);
/// A Form of such rows.
void draw_params(Params& params, std::span<const Param> list);
inline void draw_params(Params& params, std::initializer_list<Param> list) {
  draw_params(params, std::span(list));
}

}  // namespace lucida::viewer
