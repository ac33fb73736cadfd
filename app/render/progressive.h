// A picture as it converges: all that the viewer and an export need of the Renderer or of a lab demo.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "app/base/params.h"
#include "kernels/core/progress.h"
#include "kernels/core/view.h"

namespace lucida::kernels {
struct Aovs;
struct Plate;
}  // namespace lucida::kernels

namespace lucida::render {

/// Linear RGBA in its maker's Device's memory, rows from top to bottom. Valid until its maker's next call.
struct Picture {
  View<const vec4> pixels;
  ivec2 size{0};
  /// Radiance, which exposure and tone mapping apply to, rather than colours to show as they are.
  bool radiance = true;
  /// The colours are premultiplied by w, and the background is to show through. Otherwise w means nothing.
  bool transparent = false;
  /// Albedo, normal, depth and sample count by pixel, if they are kept.
  View<const kernels::Aovs> aovs;
  /// If not null, the picture is `transparent`, and this is the background that shows through.
  std::shared_ptr<const kernels::Plate> plate;
};

struct StageTime {
  std::string name;
  double ms = 0;
};

/// Totals since the picture last started, unless noted.
struct Stats {
  /// Samples that every pixel has. The picture is whole once this is 1.
  int samples = 0;
  u64 rays = 0;
  u64 nonfinite_samples = 0;
  double render_ms = 0;
  /// Of the last scene upload.
  double build_ms = 0;
  /// No pixel needs another sample.
  bool converged = false;
  /// Of the last advance().
  std::vector<StageTime> stages;
};

class Progressive {
 public:
  Progressive() = default;
  Progressive(const Progressive&) = delete;
  Progressive& operator=(const Progressive&) = delete;
  virtual ~Progressive() = default;

  /// Starts the picture again, unless the samples so far still serve.
  virtual void configure(const Params& params, ivec2 size) = 0;
  /// Works for about `budget_ms`, never past `max_samples`, and returns stats() once the device has finished.
  virtual Stats advance(double budget_ms, int max_samples) = 0;
  virtual Stats stats() const = 0;
  /// False if further samples would not change the picture.
  virtual bool refines() const { return true; }

  virtual Picture picture() = 0;
  /// The picture once no more samples will come, which may take seconds to make. Unlike picture(), it owes
  /// nothing to the pictures before the last start.
  virtual Picture final_picture(Progress* /*progress*/) { return picture(); }

  /// All that it has accumulated, between whole samples. Empty if it cannot be resumed.
  virtual std::vector<std::byte> save() const { return {}; }
  /// Once it is set up as it was when `state` was saved.
  virtual void resume(std::span<const std::byte> /*state*/) {}
};

}  // namespace lucida::render
