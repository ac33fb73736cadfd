// What the keyboard does in the code editor.
#pragma once

#include "app/viewer/widgets/code_buffer.h"

namespace lucida::viewer {

/// Applies this frame's keys and typed characters. Returns true if one moved the cursor or edited the text.
bool apply_code_keys(CodeBuffer& buffer, bool read_only, int lines_per_page);

}  // namespace lucida::viewer
