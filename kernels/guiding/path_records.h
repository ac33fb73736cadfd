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
  /// The density of the next ray, times its probability of surviving the roulette.
  float pdf = 0;
  /// That of the material alone, as the top half of a float.
  u32 material_pdf : 16 = 0;
  u32 bin : 8 = 0;
  /// See facing_of(). Only surfaces that spread light have one.
  u32 facing : 3 = kNoFacing;
  u32 continues : 1 = 0;

  /// Notes the ray by which the path leaves.
  LUCIDA_HD void leave(vec3 direction, float density, bool survives) {
    pdf = density;
    bin = DirectionBin::of(direction).index;
    continues = survives ? 1 : 0;
  }
};

struct PathRecords {
  static constexpr int kVertices = 8;
  /// More add nothing to the cache.
  static constexpr u32 kMostRecords = 3U << 17;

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
