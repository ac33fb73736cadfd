// Asks the CPU's cache for what shading a hit will read, a link of the chain at a time.
#pragma once

#include <bit>
#include <optional>

#include "kernels/integrator/render_view.h"

namespace lucida::kernels {

/// Each step reads what the one before asked for, so call it for many hits before going on to the next.
class HitPrefetch {
 public:
  HitPrefetch(const RenderView& view, const InstanceHit& found) : view_(view), found_(found) {}

  void face() const {
    if (on_face()) __builtin_prefetch(&view_.scene.faces[found_.hit.primitive]);
  }

  void corners() const {
    if (!on_face()) return;
    const SceneView& scene = view_.scene;
    for (int i = 0; i < 3; ++i) {
      const u32 vertex = scene.faces[found_.hit.primitive].vertices[i];
      __builtin_prefetch(scene.vertices + vertex);
      if (scene.uvs[0] != nullptr) __builtin_prefetch(scene.uvs[0] + vertex);
    }
  }

  /// Also finds where the guiding cache's cell is listed.
  void textures(const Ray& ray) {
    if (!on_face()) return;
    const SceneView& scene = view_.scene;
    const Surface surface(scene, found_, ray);
    const Material& m = scene.materials[surface.material];
    for (u32 maps = m.map_mask; maps != 0; maps &= maps - 1) {
      const TextureView& texture = scene.textures[m.maps[std::countr_zero(maps)]];
      texture.prefetch(surface.uv(scene, texture.lookup.uv_set));
    }
    if (view_.guiding_cache.slots == nullptr) return;
    const u32 facing = facing_of(dot(ray.direction, surface.normal) > 0 ? -surface.normal : surface.normal);
    slots_ = view_.guiding_cache.slots_at(surface.position, facing);
    for (const u32 slot : *slots_) __builtin_prefetch(view_.guiding_cache.slots + slot);
  }

  void cell() const {
    const auto* bytes = reinterpret_cast<const char*>(slots_ ? view_.guiding_cache.find(*slots_) : nullptr);
    for (std::size_t i = 0; bytes != nullptr && i < sizeof(GuidingCell); i += 64)
      __builtin_prefetch(bytes + i);
  }

 private:
  bool on_face() const { return (found_.hit.primitive & kSphereBit) == 0; }

  const RenderView& view_;
  InstanceHit found_;
  std::optional<GuidingCache::Slots> slots_;
};

}  // namespace lucida::kernels
