// Fills in the Lookahead of a run of a queue's entries, and asks the CPU's cache for what shading will read.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "kernels/integrator/wavefront_stages.h"

namespace lucida::kernels {

/// Each step reads what the one before asked the cache for, so the waits of a whole run overlap.
class RunPrefetch {
 public:
  static constexpr u32 kRun = RunDraws::kRun;

  RunPrefetch(const RenderView& view, const Wave& wave, int bounce, u32 first, u32 count)
      : view_(view), wave_(wave), first_(first), count_(count) {
    for (u32 lane = 0; lane < count; ++lane) {
      const u32 primitive = wave.hits.hits[first + lane].primitive;
      hit_lanes_[hits_] = lane;
      hits_ += primitive != kNone ? 1 : 0;
      __builtin_prefetch(view.scene.faces + face_or_first(primitive));
    }
    // The ground and media scatter rays that hit nothing.
    if (hits_ > 0 || view.features >= Features::kFog) draw(bounce);
    ask_for_corners();
    for (const u32 lane : hit_lanes()) {
      const u32 entry = first + lane;
      surfaces_[lane].emplace(view.scene, InstanceHit{wave.hits.hits[entry], wave.hits.instance(entry)},
                              wave.current.rays[entry]);
    }
    if (view.settings.clay >= 0) return;
    if (view.guiding_cache.slots != nullptr) ask_for_slots();
    ask_for_texels();
    if (view.guiding_cache.slots == nullptr) return;
    for (const u32 lane : hit_lanes()) cells_[lane] = view.guiding_cache.find(hashes_[lane]);
  }

  Lookahead operator[](u32 lane) const {
    return {&draws_, lane, surfaces_[lane] ? &*surfaces_[lane] : nullptr, cells_[lane]};
  }

  /// These would not all fit in the cache, so ask for them just before the lane's turn.
  void ask_for_lights(u32 lane) const {
    if (lane >= count_ || !surfaces_[lane]) return;
    if (view_.environment.sampled()) view_.environment.prefetch(draws_.get(Draw::kLightPoint, lane));
    const auto* bytes = reinterpret_cast<const char*>(cells_[lane]);
    for (std::size_t i = 0; bytes != nullptr && i < sizeof(GuidingCell); i += 64)
      __builtin_prefetch(bytes + i);
  }

 private:
  static u32 face_or_first(u32 primitive) { return (primitive & kSphereBit) == 0 ? primitive : 0; }
  std::span<const u32> hit_lanes() const { return {hit_lanes_.data(), hits_}; }

  void draw(int bounce) {
    std::array<u32, kRun> pixels{};
    std::array<u32, kRun> samples{};
    for (u32 lane = 0; lane < count_; ++lane) {
      const u32 path = bounce == 0 ? first_ + lane : wave_.current.throughputs[first_ + lane].path;
      pixels[lane] = wave_.batch.pixel(path);
      samples[lane] = wave_.batch.sample(path);
    }
    const SamplerSettings settings = view_.settings.sampling();
    const auto draw_with = [&](SamplerKind kind) {
      for (u32 i = 0; i < RunDraws::kCount; ++i) {
        for (u32 lane = 0; lane < ceil_div(count_, 8U) * 8; ++lane) {
          const Sampler sampler({kind, settings.seed, settings.first_sample}, pixels[lane], samples[lane]);
          const vec2 u = sampler(static_cast<Draw>(RunDraws::kFirst + i), bounce);
          draws_.numbers[i][0][lane] = u.x;
          draws_.numbers[i][1][lane] = u.y;
        }
      }
    };
    // With the kind known, the compiler vectorises the loop.
    settings.kind == SamplerKind::kSobol ? draw_with(SamplerKind::kSobol) : draw_with(settings.kind);
  }

  void ask_for_corners() const {
    const SceneView& scene = view_.scene;
    for (const u32 lane : hit_lanes()) {
      const u32 primitive = wave_.hits.hits[first_ + lane].primitive;
      if ((primitive & kSphereBit) != 0) continue;
      for (int i = 0; i < 3; ++i) {
        const u32 vertex = scene.faces[primitive].vertices[i];
        __builtin_prefetch(scene.vertices + vertex);
        if (scene.uvs[0] != nullptr) __builtin_prefetch(scene.uvs[0] + vertex);
      }
    }
  }

  void ask_for_slots() {
    const GuidingCache& cache = view_.guiding_cache;
    for (const u32 lane : hit_lanes()) {
      const Surface& surface = *surfaces_[lane];
      const float side = -copysignf(1, dot(wave_.current.rays[first_ + lane].direction, surface.normal));
      hashes_[lane] = cache.hashes_at(surface.position, facing_of(side * surface.normal));
      for (const u32 hash : hashes_[lane]) __builtin_prefetch(cache.slots + hash % GuidingCache::kSlots);
    }
  }

  void ask_for_texels() const {
    const SceneView& scene = view_.scene;
    for (const u32 lane : hit_lanes()) {
      const Surface& surface = *surfaces_[lane];
      const Material& m = scene.materials[surface.material];
      for (u32 maps = m.map_mask; maps != 0; maps &= maps - 1) {
        const TextureView& texture = scene.textures[m.maps[std::countr_zero(maps)]];
        texture.prefetch(surface.uv(scene, texture.lookup.uv_set));
      }
    }
  }

  const RenderView& view_;
  const Wave& wave_;
  u32 first_;
  u32 count_;
  u32 hits_ = 0;
  std::array<u32, kRun> hit_lanes_;
  RunDraws draws_;
  std::array<std::optional<Surface>, kRun> surfaces_;
  std::array<GuidingCache::Hashes, kRun> hashes_;
  std::array<const GuidingCell*, kRun> cells_{};
};

}  // namespace lucida::kernels
