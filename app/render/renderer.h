// The path tracer as the viewer, the command line and the tests call it: a scene and settings in, pictures
// out.
#pragma once

#include <memory>
#include <optional>

#include "app/render/progressive.h"
#include "app/render/settings.h"
#include "kernels/exec/device.h"

namespace lucida {

struct Arrangement;
struct Scene;

/// For one thread at a time. It renders once it has been given a scene and settings, in either order.
class Renderer final : public Progressive {
 public:
  struct Pick;

  explicit Renderer(const Device& device);
  ~Renderer() override;

  /// Uploads only what has changed, and starts the picture again if anything has. `arrangement` is null if
  /// the scene is as it was loaded.
  void sync(std::shared_ptr<const Scene> scene, std::shared_ptr<const Arrangement> arrangement = nullptr);
  /// Starts the picture again, unless the samples so far still serve.
  void configure(const Settings& settings, ivec2 size);
  void configure(const Params& params, ivec2 size) override { configure(settings_from(params), size); }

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

  std::vector<std::byte> save() const override;
  void resume(std::span<const std::byte> state) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lucida
