// What the viewer and the command line know of a demo: parameters in, a picture or timed variants out.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "app/base/params.h"
#include "kernels/core/progress.h"
#include "kernels/core/view.h"
#include "kernels/exec/device.h"

namespace lucida {

struct Arrangement;
struct Aovs;
struct Scene;

struct DemoInput {
  /// Holds the declarations of all demos: see all_params().
  Params params;
  /// Set for demos that use a scene.
  std::shared_ptr<const Scene> scene;
  ivec2 size{0};
  /// The scene as edited; null if it is as loaded.
  std::shared_ptr<const Arrangement> arrangement;
};

/// Linear RGBA in the demo's Device's memory, rows from top to bottom. Valid until the demo's next call.
struct Picture {
  View<const vec4> pixels;
  ivec2 size{0};
  /// Radiance, which exposure and tone mapping apply to, rather than colours to show as they are.
  bool radiance = true;
  /// The colours are premultiplied by w, and the background is to show through. Otherwise w means nothing.
  bool transparent = false;
  /// Albedo, normal, depth and sample count by pixel, if the demo keeps them.
  View<const Aovs> guides;
};

struct StageTime {
  std::string name;
  double ms = 0;
};

/// Totals since the last reset, unless noted.
struct DemoStats {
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

/// A demo's picture as it converges.
class Demo {
 public:
  Demo() = default;
  Demo(const Demo&) = delete;
  Demo& operator=(const Demo&) = delete;
  virtual ~Demo() = default;

  /// Starts the picture again, keeping whatever `input` has left valid.
  virtual void reset(const DemoInput& input) = 0;
  /// Takes parameters that differ from the last ones in nothing above Invalidates::kPicture. If they ask
  /// for something that it has not been keeping, it starts again, and stats() then says so.
  virtual void adjust(const Params& /*params*/) {}
  /// Works for about `budget_ms`, never past `max_samples`, and returns once the device has finished.
  virtual void advance(double budget_ms, int max_samples) = 0;
  /// False if further samples would not change the picture.
  virtual bool progressive() const { return true; }
  virtual Picture picture() const = 0;
  /// The picture once no more samples will come, which may take seconds to make. Unlike picture(), it
  /// owes nothing to the pictures before the last reset.
  virtual Picture final_picture(Progress* /*progress*/) const { return picture(); }
  virtual DemoStats stats() const = 0;

  /// All that it has accumulated, between whole samples. Empty if it cannot be resumed.
  virtual std::vector<std::byte> save() const { return {}; }
  /// After a reset() with the input that `state` was saved from.
  virtual void resume(std::span<const std::byte> /*state*/) {}
};

/// One checked and timed variant.
struct VariantResult {
  enum class Status { kOk, kWrong, kSkipped };

  std::string variant;
  /// Where it ran, as Device::id() gives it.
  std::string device;
  Status status = Status::kSkipped;
  /// The answer that was checked.
  std::variant<std::monostate, u64, double> value;
  std::optional<double> median_ms;
  std::optional<double> gb_per_s;
  std::optional<double> mrays_per_s;
  /// Throughput over the limit measured in the same run.
  std::optional<double> share_of_limit;
  std::optional<int> registers;
  std::optional<double> occupancy;
  /// Why it was skipped, or what else a reader should know.
  std::string note;
};

/// Takes each result as it is ready; returns false to stop the run.
using ResultSink = std::function<bool(const VariantResult&)>;

struct DemoInfo {
  /// As --demo takes it.
  std::string name;
  std::string title;
  /// A few lines that explain its idea.
  std::string explanation;
  std::vector<ParamSpec> params;
  bool uses_scene = false;
  /// Empty for a demo with no picture.
  std::function<std::unique_ptr<Demo>(const Device&)> create;
  /// Checks and times every variant.
  std::function<void(const Device&, const DemoInput&, const ResultSink&)> bench;
};

}  // namespace lucida
