// What the pointer does in the picture.
#pragma once

#include <optional>

namespace lucida::viewer::edit {

enum class Tool {
  kMove,
  kRotate,
  kScale,
  /// The next click in the picture focuses the camera there.
  kFocus,
  /// The next click puts a light's highlight there.
  kHighlight
};

/// It waits for a click on a surface, and has no handles.
inline bool takes_click(Tool tool) { return tool >= Tool::kFocus; }

/// A tool that takes a click is used once, and then gives way to the one before it.
class ToolChoice {
 public:
  Tool get() const { return once_.value_or(last_); }
  /// Choosing such a tool again leaves it.
  void choose(Tool tool) {
    once_ = takes_click(tool) && once_ != tool ? std::optional(tool) : std::nullopt;
    if (!takes_click(tool)) last_ = tool;
  }
  bool focusing() const { return once_ == Tool::kFocus; }
  void finish() { once_.reset(); }

 private:
  Tool last_ = Tool::kMove;
  std::optional<Tool> once_;
};

}  // namespace lucida::viewer::edit
