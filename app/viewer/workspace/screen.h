// Keeps the newest frame on the screen, resolved again whenever it or the view settings change.
#pragma once

#include "app/base/params.h"
#include "app/viewer/display/presenter.h"
#include "app/viewer/engine/frame.h"

namespace lucida::viewer {

/// The largest rectangle of this shape in the middle of `area`.
PixelRect fitted(ivec2 shape, const PixelRect& area);

class Screen {
 public:
  /// `newest` may be null; `edit` is the number of the latest edit to `params`.
  void update(const std::shared_ptr<const Frame>& newest, const Params& params, u64 edit);
  /// Centred in `area`, in its own proportions.
  void draw(const PixelRect& area, ivec2 framebuffer_size) const;
  PixelRect placement(const PixelRect& area) const;

  /// What draw() shows; null if nothing.
  const std::shared_ptr<const Frame>& frame() const { return shown_.frame; }
  /// The latest edit whose view settings draw() shows.
  u64 display_edit() const { return shown_.edit; }
  /// Why the last frame could not be shown; empty if it was.
  const std::string& failure() const { return failure_; }
  const Presenter& presenter() const { return presenter_; }

 private:
  struct Request {
    std::shared_ptr<const Frame> frame;
    kernels::DisplaySettings settings;
    bool host_copy = false;
    u64 edit = 0;
  };

  void collect(double patience_ms);
  void present(const std::shared_ptr<const Frame>& newest, const Params& params, u64 edit);

  std::string failure_;
  Request started_;
  Request shown_;
  /// After the frames, since it may be reading one when it is destroyed.
  Presenter presenter_;
};

}  // namespace lucida::viewer
