// A scene made ready to render on a Device.
#pragma once

#include "kernels/bvh/accelerator.h"
#include "kernels/render/camera.h"
#include "kernels/render/environment.h"
#include "kernels/render/scene_view.h"
#include "kernels/render/settings.h"
#include "kernels/render/texture_set.h"

namespace lucida {

struct RenderView;

class DeviceScene {
 public:
  /// Builds the trees and uploads everything. On the CPU, the scene's images must outlive it.
  DeviceScene(const Device& device, const SceneData& scene);

  const Device& device() const { return device_; }
  /// Of the bounding sphere.
  float radius() const { return view_.radius; }
  Accelerator& accelerator() const { return *accelerator_; }

  /// What the kernels need for one picture, with only the features that it uses switched on.
  RenderView view(const Camera& camera, ivec2 size, const EnvironmentView& environment,
                  const RenderSettings& settings) const;

 private:
  template <class T>
  View<const T> keep(const std::vector<T>& host);

  Device device_;
  TextureSet textures_;
  std::unique_ptr<Accelerator> accelerator_;
  std::vector<std::shared_ptr<void>> buffers_;
  SceneView view_{};
  vec3 origin_{0};
  u32 face_flags_ = 0;
  bool layered_ = false;
  bool moving_ = false;
};

}  // namespace lucida
