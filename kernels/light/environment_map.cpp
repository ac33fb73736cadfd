#include "kernels/light/environment_map.h"

#include <numeric>
#include <utility>

#include "kernels/exec/parallel.h"
#include "kernels/light/environment_blur.h"

namespace lucida::kernels {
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

vec3 overhead_mean(const std::vector<EnvironmentTexel>& texels, ivec2 size) {
  // The share of the cosine-weighted hemisphere above the top of a row.
  const auto share_above = [&size](int row) {
    return sqr(std::sin(kPi * std::min(static_cast<float>(row) / static_cast<float>(size.y), 0.5F)));
  };
  glm::dvec3 mean(0);
  for (int row = 0; 2 * row < size.y; ++row) {
    const double weight = static_cast<double>(share_above(row + 1) - share_above(row)) / size.x;
    for (int x = 0; x < size.x; ++x) mean += weight * glm::dvec3(texels[row * size.x + x].radiance);
  }
  return mean;
}

}  // namespace

EnvironmentMap::EnvironmentMap(const Device& device, const ImageF& image) : tint_(1), size_(image.size) {
  std::vector<EnvironmentTexel> texels(image.pixels.size());
  std::vector<double> weights(texels.size());
  parallel_for(size_.y, [&](std::size_t row) {
    const double sine = std::sin((static_cast<double>(row) + 0.5) * kPi / size_.y);
    for (std::size_t i = row * size_.x; i < (row + 1) * size_.x; ++i) {
      const vec3 radiance = image.pixels[i];
      texels[i].radiance = is_finite(radiance) ? glm::max(radiance, 0.0F) : vec3(0);
      weights[i] = average(texels[i].radiance) * sine;
    }
  });
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (!(total > 0)) {
    tint_ = vec3(0);
    return;
  }
  overhead_ = overhead_mean(texels, size_);
  for (std::size_t i = 0; i < texels.size(); ++i) {
    weights[i] *= static_cast<double>(weights.size()) / total;
    texels[i].pdf = static_cast<float>(weights[i]) / (2 * kPi * kPi);
  }
  texels_ = {device, texels};
  aliases_ = {device, build_alias_table(std::move(weights))};
}

void EnvironmentMap::blur(float degrees) {
  if (std::exchange(blur_, degrees) == degrees) return;
  blurred_size_ = ivec2(0);
  if (degrees == 0 || texels_.data() == nullptr) return;
  if (reduced_.pixels.empty()) {
    ImageF whole(size_);
    const std::vector<EnvironmentTexel> texels = texels_.download();
    for (std::size_t i = 0; i < texels.size(); ++i) whole.pixels[i] = vec4(texels[i].radiance, 1);
    reduced_ = reduced_environment(whole, kMostBlurredRows);
  }
  const ImageF image = blurred_environment(reduced_, degrees);
  std::vector<EnvironmentTexel> texels;
  texels.reserve(image.pixels.size());
  for (const vec4 pixel : image.pixels) texels.push_back({pixel, 0});
  blurred_.reserve(texels_.device(), texels.size());
  blurred_.upload(texels);
  blurred_size_ = image.size;
}

}  // namespace lucida::kernels
