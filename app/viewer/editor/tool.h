// What the pointer does in the picture.
#pragma once

namespace lucida::edit {

enum class Tool {
  kMove,
  kRotate,
  kScale,
  /// The next click in the picture focuses the camera there.
  kFocus
};

}  // namespace lucida::edit
