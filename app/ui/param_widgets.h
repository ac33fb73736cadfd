// Widgets made from parameter declarations: a label, an editor, a tooltip and a reset button.
#pragma once

#include <span>

#include "app/engine/session.h"

namespace lucida {

/// A value that the declaration refuses is reported to the session, and the old one stays.
void draw_params(Session& session, std::span<const ParamSpec* const> specs);
void draw_param(Session& session, std::string_view key);

}  // namespace lucida
