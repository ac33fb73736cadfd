// What the viewer has open: a demo, a device, a scene and parameters. Turns changes to them into engine jobs.
#pragma once

#include "app/engine/background.h"
#include "app/engine/engine.h"
#include "app/scene/load.h"

namespace lucida {

/// A change that went to the engine.
struct Edit {
  u64 number = 0;
  /// kScene stands for a new scene, demo, device or size too.
  Invalidates invalidates = Invalidates::kNothing;
};

/// Used from one thread. Nothing here waits for a file or for the renderer.
class Session {
 public:
  /// `scene` is loaded once a demo needs it. `wake` is as for Engine.
  Session(Params params, const DemoInfo& demo, std::string device, std::string scene,
          std::function<void()> wake);

  Params& params() { return params_; }
  const DemoInfo& demo() const { return *demo_; }
  void set_demo(const DemoInfo& demo) { demo_ = &demo; }
  const std::string& device() const { return device_; }
  void set_device(std::string device) { device_ = std::move(device); }
  Engine& engine() { return engine_; }

  /// Null until the first has loaded.
  const Scene* scene() const { return scene_.get(); }
  u64 triangles() const { return triangles_; }
  /// Opens a model, "builtin:NAME", or a .hdr, .exr or .pfm file as the environment. If that fails, all stays
  /// as it is and problem() says why.
  void open(std::string source);
  /// The file being read, if any.
  std::string loading() const;

  void set_camera(const Camera& camera);
  /// Back to the file's camera, or the view that frames the model.
  void reset_camera();

  /// The latest failure, until it is dismissed or a file opens.
  const std::string& problem() const { return problem_; }
  void report(std::string problem) { problem_ = std::move(problem); }

  /// Call once a frame: takes in finished loads, and submits the state if it has changed.
  std::optional<Edit> update(ivec2 picture_size);

 private:
  struct Loaded {
    std::shared_ptr<const Scene> scene;
    u64 triangles = 0;
    /// Another file, rather than the open one in a new pose.
    bool replaces = false;
  };

  void load(const std::string& source, const LoadOptions& options, bool replaces);
  void install(Loaded loaded);
  void follow_scene_params();
  void poll_loads();
  std::optional<Edit> submit_changes();

  Params params_;
  const DemoInfo* demo_;
  std::string device_;
  ivec2 size_{1};
  std::string problem_;

  std::optional<std::string> first_source_;
  std::shared_ptr<const Scene> scene_;
  u64 triangles_ = 0;
  LoadOptions options_;
  ParamValue camera_choice_;
  std::string loading_scene_;
  std::string loading_environment_;
  Background<Loaded> scene_loader_;
  Background<std::string> environment_checker_;

  Job submitted_;
  Engine engine_;
};

}  // namespace lucida
