// A scene made ready to render on a Device.
#pragma once

#include "kernels/accel/accelerator.h"
#include "kernels/geometry/scene_data.h"
#include "kernels/integrator/render_view.h"

namespace lucida {

struct LightSources;

class DeviceScene {
 public:
  /// Builds the trees and uploads everything. `scene` must outlive it.
  DeviceScene(const Device& device, const SceneData& scene) : DeviceScene(device, scene, scene) {}
  /// The scene with `arrangement` in place of its own.
  DeviceScene(const Device& device, const SceneData& scene, const Arrangement& arrangement);
  ~DeviceScene();

  /// The picture depends on the scene and this arrangement alone, not on earlier ones. Views are no longer
  /// valid, so start the path tracer again. Throws, and changes nothing, if the arrangement does not fit the
  /// scene.
  void rearrange(const Arrangement& arrangement);

  const Device& device() const { return device_; }
  /// Of the bounding sphere.
  float radius() const { return view_.radius; }
  Accelerator& accelerator() const { return *accelerator_; }

  /// What the kernels need for one picture, with only the features that it uses switched on.
  RenderView view(const Camera& camera, ivec2 size, const EnvironmentView& environment,
                  const IntegratorSettings& settings) const;

 private:
  struct Storage;

  void relight(LightSources sources);

  Device device_;
  std::unique_ptr<Storage> storage_;
  std::unique_ptr<Accelerator> accelerator_;
  SceneView view_{};
  LightsView lights_{};
  vec3 origin_{0};
  u32 face_flags_ = 0;
  bool layered_ = false;
  bool moving_ = false;
};

}  // namespace lucida
