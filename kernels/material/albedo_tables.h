// How much light rough layers return, which tells the material model what is left for the layer below and
// what multiple scattering must give back.
#pragma once

#include <vector>

#include "kernels/core/vec.h"

namespace lucida::kernels {

/// Single-scattering albedos of a GGX interface, split so that any Fresnel ends can be applied afterwards.
struct alignas(16) FacetAlbedo {
  /// If every facet reflected everything, and the same weighted by fresnel_rise().
  float reflected;
  float reflected_rise;
  /// Likewise if every facet refracted everything.
  float transmitted;
  float transmitted_rise;

  LUCIDA_HD float reflectance(float f0, float f90) const {
    return f0 * reflected + (f90 - f0) * reflected_rise;
  }
  LUCIDA_HD float transmittance(float f0, float f90) const {
    return (1 - f0) * transmitted - (f90 - f0) * transmitted_rise;
  }
};

/// Indexed by the square root of the cosine, by roughness, and by a coordinate that is finest near eta = 1.
struct AlbedoTables {
  static constexpr int kCosines = 24;
  static constexpr int kRoughnesses = 20;
  static constexpr int kEtas = 25;
  static constexpr int kSlice = kCosines * kRoughnesses;
  static constexpr float kEtaReach = 0.85F;

  /// kEtas slices of FacetAlbedo, then one with the sheen's albedo in `reflected`.
  const FacetAlbedo* entries;

  LUCIDA_HD FacetAlbedo facets(float cosine, float roughness, float eta) const {
    const float signed_root = copysignf(sqrtf(fabsf(eta - 1) / (eta + 1)), eta - 1);
    const Step step = locate(0.5F + 0.5F * signed_root / kEtaReach, kEtas);
    const vec4 a =
        mix(slice(step.index, cosine, roughness), slice(step.index + 1, cosine, roughness), step.weight);
    return {a.x, a.y, a.z, a.w};
  }

  LUCIDA_HD float sheen(float cosine, float roughness) const { return slice(kEtas, cosine, roughness).x; }

 private:
  struct Step {
    int index;
    float weight;
  };

  static LUCIDA_HD Step locate(float x, int count) {
    x = (x > 0 ? glm::min(x, 1.0F) : 0) * static_cast<float>(count - 1);
    const int index = glm::min(static_cast<int>(x), count - 2);
    return {index, x - static_cast<float>(index)};
  }

  LUCIDA_HD vec4 slice(int index, float cosine, float roughness) const {
    const Step column = locate(sqrtf(cosine), kCosines);
    const Step row = locate(roughness, kRoughnesses);
    const FacetAlbedo* corner = entries + index * kSlice + row.index * kCosines + column.index;
    const auto at = [corner](int offset) {
      const FacetAlbedo a = corner[offset];
      return vec4(a.reflected, a.reflected_rise, a.transmitted, a.transmitted_rise);
    };
    return mix(mix(at(0), at(1), column.weight), mix(at(kCosines), at(kCosines + 1), column.weight),
               row.weight);
  }
};

/// Integrated on first use.
const std::vector<FacetAlbedo>& albedo_table_entries();

}  // namespace lucida::kernels
