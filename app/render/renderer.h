// The path tracer as the viewer, the command line and the tests call it: a scene and settings in, pictures
// out.
#pragma once

#include <memory>
#include <optional>

#include "app/render/frame_pacer.h"
#include "app/render/progressive.h"
#include "app/render/settings.h"
#include "app/scene/scene.h"
#include "kernels/exec/device.h"
#include "kernels/film/id_mattes.h"

namespace lucida::render {

struct LayerRequest;

/// True if these settings show a denoised picture, which alone can draw on earlier frames.
inline bool joins_frames(const Settings& settings) {
  return settings.render.denoise != Denoise::kOff && settings.view.pass == Aov::kColor;
}

/// For one thread at a time. It renders once it has been given a scene and settings, in either order.
class Renderer final : public Progressive {
 public:
  struct Pick {
    /// None for the ground.
    Id<scene::Node> node;
    vec3 position{0};
    vec3 normal{0};
    float distance = 0;
    vec3 shading_normal{0};
  };

  explicit Renderer(const Device& device);
  ~Renderer() override;

  /// Uploads, deforms and refits only what has changed, and starts the picture again if anything has. It
  /// returns once the device has finished.
  void sync(const scene::Scene& scene, const scene::Time& time);
  /// Frees the scene. The next one is laid out as a new Renderer would do it, and so gives the same picture.
  void drop_scene();
  /// Starts the picture again, unless the samples so far still serve. An array that the settings name as the
  /// environment or the background is among the pictures of the last sync()'s scene.
  void configure(const Settings& settings, ivec2 size);
  void configure(const Params& params, ivec2 size) override { configure(settings_from(params), size); }
  /// Call before each still of a long run. Starts the picture afresh, and makes instances of the meshes that
  /// keep moving. `crowded` says that other renderers work on the device meanwhile.
  void begin_still(bool crowded = false);
  /// In place of configure(), for each frame of a moving picture, which needs joins_frames(settings). A frame
  /// is whole after one sample. Its picture() also holds what earlier pictures found, and leads into a still
  /// of the same view.
  void configure_frame(const Settings& settings, ivec2 size, FrameQuality quality);

  Stats advance(double budget_ms, int max_samples) override;
  Stats stats() const override;

  /// The layer that view.pass names.
  Picture picture() override;
  Picture final_picture(Progress* progress) override;
  /// As view.pass would show it. All but colour and cost need AOVs, which render.layers keeps.
  Picture layer(Aov aov);

  /// What the camera sees at this point of the picture, in pixels from its top left corner.
  std::optional<Pick> pick(vec2 pixel);
  std::optional<Pick> cast(vec3 origin, vec3 direction);
  /// In device memory: the index of the node that each pixel's centre sees, or kNone.
  View<const u32> node_ids(ivec2 size);
  /// Of a still's samples so far, or of their first 1,024. `nodes` has the ids to count, by index.
  kernels::IdMattes mattes(std::span<const kernels::MatteIds> nodes, const kernels::MatteIds& ground,
                           const Progress& progress);
  /// Queues the tracing of what each pixel's centre sees as the shutter opens.
  void trace_layers(const LayerRequest& request);

  std::vector<std::byte> save() const override;
  void resume(std::span<const std::byte> state) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lucida::render
