// What the pointer does in the picture.
#pragma once

namespace lucida::viewer::edit {

enum class Tool {
  kMove,
  kRotate,
  kScale,
  /// The next click in the picture focuses the camera there.
  kFocus
};

/// The focus tool is used once, and then gives way to the one before it.
class ToolChoice {
 public:
  Tool get() const { return focusing_ ? Tool::kFocus : last_; }
  /// Choosing the focus tool again leaves it.
  void choose(Tool tool) {
    focusing_ = tool == Tool::kFocus && !focusing_;
    if (tool != Tool::kFocus) last_ = tool;
  }
  bool focusing() const { return focusing_; }
  void stop_focusing() { focusing_ = false; }

 private:
  Tool last_ = Tool::kMove;
  bool focusing_ = false;
};

}  // namespace lucida::viewer::edit
