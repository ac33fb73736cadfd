#include "kernels/material/albedo_tables.h"

#include "kernels/exec/parallel.h"
#include "kernels/material/microfacet.h"

namespace lucida::kernels {
namespace {

FacetAlbedo integrate_interface(vec3 wo, float roughness, float eta) {
  FacetAlbedo sum{};
  integrate_facets(Ggx::with_roughness(glm::max(roughness, 0.032F)), wo, eta, 233,
                   [&](float cosine, float reflected, float transmitted) {
                     const float rise = fresnel_rise(cosine, eta);
                     sum = {sum.reflected + reflected, sum.reflected_rise + reflected * rise,
                            sum.transmitted + transmitted, sum.transmitted_rise + transmitted * rise};
                   });
  return sum;
}

FacetAlbedo integrate_sheen(vec3 wo, float roughness) {
  constexpr int kCount = 987;
  float sum = 0;
  for (int i = 0; i < kCount; ++i) {
    const vec2 u = lattice_point(i, kCount);  // crowded towards the horizon
    sum += 2 * u.x * sheen_lobe(roughness, wo, sample_cap({1 - sqr(u.x), u.y}, 1));
  }
  return {sum * 2 * kPi / kCount, 0, 0, 0};
}

FacetAlbedo integrate_entry(int index) {
  using Tables = AlbedoTables;
  const auto coordinate = [](int i, int count) {
    return static_cast<float>(i % count) / static_cast<float>(count - 1);
  };
  const float cosine = glm::max(sqr(coordinate(index, Tables::kCosines)), 1e-4F);
  const float roughness = coordinate(index / Tables::kCosines, Tables::kRoughnesses);
  const vec3 wo(safe_sqrt(1 - sqr(cosine)), 0, cosine);
  if (index / Tables::kSlice == Tables::kEtas) return integrate_sheen(wo, roughness);
  const float signed_root = (2 * coordinate(index / Tables::kSlice, Tables::kEtas) - 1) * Tables::kEtaReach;
  const float contrast = signed_root * fabsf(signed_root);
  return integrate_interface(wo, roughness, (1 + contrast) / (1 - contrast));
}

}  // namespace

const std::vector<FacetAlbedo>& albedo_table_entries() {
  static const std::vector<FacetAlbedo> entries = [] {
    std::vector<FacetAlbedo> values((AlbedoTables::kEtas + 1) * AlbedoTables::kSlice);
    parallel_for(values.size(),
                 [&values](std::size_t i) { values[i] = integrate_entry(static_cast<int>(i)); });
    return values;
  }();
  return entries;
}

}  // namespace lucida::kernels
