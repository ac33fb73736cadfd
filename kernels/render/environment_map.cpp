#include "kernels/render/environment_map.h"

#include <numeric>

#include "kernels/exec/parallel.h"

namespace lucida {
namespace {

/// Vose's method. The weights average 1.
std::vector<AliasEntry> build_alias_table(std::vector<double> weights) {
  std::vector<AliasEntry> table(weights.size());
  std::vector<u32> light;
  std::vector<u32> heavy;
  for (u32 i = 0; i < weights.size(); ++i) {
    table[i] = {1, i};
    (weights[i] < 1 ? light : heavy).push_back(i);
  }
  while (!light.empty() && !heavy.empty()) {
    const u32 cell = light.back();
    const u32 donor = heavy.back();
    light.pop_back();
    table[cell] = {static_cast<float>(weights[cell]), donor};
    weights[donor] -= 1 - weights[cell];
    if (weights[donor] < 1) {
      heavy.pop_back();
      light.push_back(donor);
    }
  }
  return table;
}

/// The mean of the bilinear lookup over a texel. A sun bleeds into its neighbours, and they would give
/// fireflies if they were sampled by their own values.
double mean_brightness(const std::vector<EnvironmentTexel>& texels, ivec2 size, int x, int y) {
  double sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const vec3 radiance =
          texels[glm::clamp(y + dy, 0, size.y - 1) * size.x + (x + dx + size.x) % size.x].radiance;
      sum += (dx == 0 ? 0.75 : 0.125) * (dy == 0 ? 0.75 : 0.125) * average(radiance);
    }
  }
  return sum;
}

}  // namespace

EnvironmentMap::EnvironmentMap(const Device& device, const ImageF& image) : tint_(1), size_(image.size) {
  std::vector<EnvironmentTexel> texels(image.pixels.size());
  for (std::size_t i = 0; i < texels.size(); ++i) {
    const vec3 radiance = image.pixels[i];
    texels[i].radiance = is_finite(radiance) ? glm::max(radiance, 0.0F) : vec3(0);
  }
  std::vector<double> weights(texels.size());
  parallel_for(size_.y, [&](std::size_t row) {
    const int y = static_cast<int>(row);
    const double step = static_cast<double>(kPi) / size_.y;
    const double solid_angle = 2 * kPi / size_.x * (std::cos(y * step) - std::cos((y + 1) * step));
    for (int x = 0; x < size_.x; ++x) {
      const double brightness = mean_brightness(texels, size_, x, y);
      texels[row * size_.x + x].pdf = static_cast<float>(brightness);
      weights[row * size_.x + x] = brightness * solid_angle;
    }
  });
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (!(total > 0)) {
    tint_ = vec3(0);
    return;
  }
  for (std::size_t i = 0; i < texels.size(); ++i) {
    texels[i].pdf = static_cast<float>(texels[i].pdf / total);
    weights[i] *= static_cast<double>(weights.size()) / total;
  }
  texels_ = {device, texels};
  aliases_ = {device, build_alias_table(std::move(weights))};
}

}  // namespace lucida
