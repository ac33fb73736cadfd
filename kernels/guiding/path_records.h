// The vertices of some paths, kept for the guiding cache to learn from.
#pragma once

#include "kernels/guiding/guiding_cache.h"

namespace lucida::kernels {

/// Colours are averaged to one number. Light is weighted as it counts for the pixel.
struct alignas(16) PathVertex {
  static constexpr u32 kNoFacing = 7;

  vec3 position{0};
  /// On arrival.
  float throughput = 0;
  /// What the path had gathered before this vertex, and what it found emitted here.
  float before = 0;
  float emitted = 0;
  /// The next ray's, as pack_direction() gives it.
  u32 direction = 0;
  /// The next ray's density, and that of the material alone. Zero for a mirror's ray.
  BfloatPair densities;
  /// The BsdfProxy, packed.
  u32 normal = 0;
  u32 wo = 0;
  u32 diffuse : 8 = 0;
  u32 translucent : 8 = 0;
  u32 glossy : 8 = 0;
  u32 roughness : 8 = 0;
  u32 albedo_bits : 16 = 0;
  /// See facing_of(). Only surfaces that can be guided have one.
  u32 facing : 3 = kNoFacing;
  u32 continues : 1 = 0;
  /// Of the light that the shadow ray went to, and in 1023rds the probability of such a ray.
  u32 light_kind : 2 = 0;
  u32 light_probability : 10 = 0;

  /// Training replaces `before` and `emitted` by the radiance that the next ray found, and one over how far
  /// away.
  LUCIDA_HD void set_credit(float radiance, float one_over_distance) {
    before = radiance;
    emitted = one_over_distance;
  }
  LUCIDA_HD float credit() const { return before; }
  LUCIDA_HD float nearness() const { return emitted; }

  LUCIDA_HD void set_light(int kind, float probability) {
    light_kind = kind;
    light_probability = static_cast<u32>(rintf(1023 * probability));
  }

  LUCIDA_HD void set_bsdf(const BsdfProxy& bsdf) {
    const auto byte = [](float share) { return static_cast<u32>(rintf(255 * clamp01(share))); };
    normal = pack_direction(bsdf.normal);
    wo = pack_direction(bsdf.wo);
    diffuse = byte(bsdf.diffuse);
    translucent = byte(bsdf.translucent);
    glossy = byte(bsdf.glossy);
    roughness = byte(sqrtf(bsdf.alpha));
    albedo_bits = float_bits(bsdf.albedo) >> 16;
  }

  LUCIDA_HD float albedo() const { return bits_float(static_cast<u32>(albedo_bits) << 16); }

  LUCIDA_HD BsdfProxy bsdf() const {
    const auto share = [](u32 byte) { return static_cast<float>(byte) * (1.0F / 255); };
    return {.normal = unpack_direction(normal),
            .wo = unpack_direction(wo),
            .albedo = albedo(),
            .diffuse = share(diffuse),
            .translucent = share(translucent),
            .glossy = share(glossy),
            .alpha = sqr(share(roughness))};
  }
};

struct PathRecords {
  static constexpr int kVertices = 8;
  /// More add nothing to the cache.
  static constexpr u32 kMostRecords = 1U << 18;

  /// Vertex k of record i is at k * count + i.
  PathVertex* vertices = nullptr;
  /// All that each path gathered.
  float* totals = nullptr;
  u32 count = 0;
  /// Records are kept of every so many pixels, from this sample on, as batches number them. It may have
  /// wrapped below 0.
  u32 stride = 1;
  u32 first_sample = 0;
  u32 samples = 0;
  u32 records_per_sample = 0;

  /// kNone if this path keeps none.
  LUCIDA_HD u32 record(u32 pixel, u32 sample) const {
    if (sample - first_sample >= samples || pixel % stride != 0) return kNone;
    return (sample - first_sample) * records_per_sample + pixel / stride;
  }

  LUCIDA_HD PathVertex& vertex(u32 record, int k) const { return vertices[k * count + record]; }

  /// The vertex for the integrator to fill in; null if it is not kept.
  LUCIDA_HD PathVertex* begin_vertex(u32 record, int bounce, vec3 throughput, vec3 gathered) const {
    if (record == kNone || bounce >= kVertices) return nullptr;
    return &(vertex(record, bounce) = {.throughput = average(throughput), .before = average(gathered)});
  }

  LUCIDA_HD void end(u32 record, vec3 gathered) const {
    if (record != kNone) totals[record] = average(gathered);
  }
};

}  // namespace lucida::kernels
