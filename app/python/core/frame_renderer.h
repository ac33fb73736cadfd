// Renders a script's scenes to frames, a step at a time, so that the script can stop between steps.
#pragma once

#include "app/batch/sampling.h"
#include "app/python/core/frame.h"
#include "app/render/layer_request.h"
#include "app/render/renderer.h"
#include "kernels/exec/timer.h"

namespace lucida::python {

/// Those that a frame has only if they are asked for.
const std::vector<std::string>& layer_names();

struct FrameJob {
  project::Document document;
  bool part = false;
  std::set<std::string> layers;
  /// Where the flow leads: the scene at another moment. None is the same moment.
  std::optional<project::Document> other;
  /// Other renderers work on the device meanwhile.
  bool crowded = false;
};

/// For one thread at a time, with its device active. After any failure it can start again.
class FrameRenderer {
 public:
  explicit FrameRenderer(const Device& device);

  void start(FrameJob job);
  /// Works for a moment, and returns the share that is done. That is 1 only once the picture is.
  double advance();
  Frame finish(Progress& progress);

 private:
  bool wants(const std::string& layer) const { return job_.layers.contains(layer); }
  void keep_picture(const render::Picture& picture, Frame& frame);
  void trace_layers(Frame& frame);
  const vec4* fitted_plate(const render::Picture& picture);

  Device device_;
  render::Renderer renderer_;
  std::shared_ptr<FrameMemory> memory_;
  std::shared_ptr<Darkroom> darkroom_;
  /// They follow the jobs' scenes, so that the defaults take time only for what has changed.
  scene::PosedScene posed_;
  scene::PosedScene other_posed_;

  FrameJob job_;
  batch::Limits limits_;
  Stopwatch clock_;
  /// The samples at which the limits are next looked at.
  int goal_ = 0;

  std::shared_ptr<const kernels::Plate> plate_;
  ivec2 plate_size_{0};
  Buffer<vec4> plate_pixels_;
};

}  // namespace lucida::python
