// What the render thread is asked to do, and what it reports back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/lab/registry.h"
#include "app/scene/scene.h"
#include "app/viewer/engine/fault.h"
#include "kernels/film/aovs.h"

namespace lucida::viewer {

/// The whole state, not a difference, so any job can replace an unread one.
struct Job {
  /// Outlives the engine. Null for the path tracer, which renders `scene`.
  const lab::DemoInfo* demo = nullptr;
  /// As Device::open() takes it.
  std::string device;
  lab::DemoInput input;
  /// A new number starts the same work again, as after a failure.
  int attempt = 0;
  scene::Scene scene;
  scene::Time time;
  /// What the demo of picture kernels draws; it may be null.
  std::shared_ptr<lab::live::PictureKernel> kernel;
};

/// A change that went to the engine.
struct Edit {
  u64 number = 0;
  /// kScene stands for a new scene, demo, device or size too.
  Invalidates invalidates = Invalidates::kNothing;
};

/// True if a picture or timings made for `before` are of no use for `after`.
bool restarts(const Job& before, const Job& after);

/// True if the samples stay, but the picture made of them or the point at which it is done may change.
bool alters_picture(const Job& before, const Job& after);

enum class Activity { kIdle, kPreparing, kRendering, kFinishing, kBenchmarking, kLent };

/// One pixel of the newest frame.
struct Probe {
  ivec2 pixel{0};
  vec4 value{0};
  std::optional<kernels::Aovs> aovs;
};

struct EngineStatus {
  /// The edit, the demo and the device that the rest speaks of.
  u64 edit = 0;
  const lab::DemoInfo* demo = nullptr;
  Device device;
  Activity activity = Activity::kIdle;
  render::Stats stats;
  bool progressive = true;
  int divider = 1;
  /// How far Progressive::final_picture() has come, from 0 to 1.
  float finishing = 0;
  std::optional<Probe> probe;
  /// Of the last call of Progressive::advance().
  double batch_ms = 0;
  /// Of the last sync that posed or edited the scene, rather than loading meshes.
  std::optional<double> pose_ms;
  /// The first `fresh_results` belong to the latest run and the current parameters; the rest are older.
  std::vector<render::VariantResult> results;
  std::size_t fresh_results = 0;
  /// Why the work stopped. An edit that restarts it clears this.
  std::string error;
  Fault fault = Fault::kNoFault;
};

}  // namespace lucida::viewer
