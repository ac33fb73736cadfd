#include "kernels/post/plate.h"

#include "kernels/exec/parallel.h"

namespace lucida::kernels {
namespace {

/// By a tent about `centre`, in pixels from the picture's corner.
vec4 tent_filtered(const ImageF& picture, vec2 centre, float radius) {
  const ivec2 first = glm::max(ivec2(glm::ceil(centre - 0.5F - radius)), 0);
  const ivec2 last = glm::min(ivec2(glm::floor(centre - 0.5F + radius)), picture.size - 1);
  vec4 sum(0);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const vec2 weights = glm::max(1.0F - abs(vec2(x, y) + 0.5F - centre) / radius, 0.0F);
      sum += weights.x * weights.y * vec4(vec3(picture.at(x, y)), 1);
    }
  }
  return sum / sum.w;
}

}  // namespace

ImageF Plate::fitted(ivec2 size) const {
  ImageF image(size);
  const vec2 ratio = vec2(picture.size) / vec2(size);
  const float step = glm::min(ratio.x, ratio.y);
  parallel_for(size.y, [&](std::size_t row) {
    for (ivec2 p(0, row); p.x < size.x; ++p.x) {
      const vec2 centre = 0.5F * vec2(picture.size) + step * (vec2(p) + 0.5F - 0.5F * vec2(size));
      image.at(p.x, p.y) = picture.pixels.empty() ? vec4(gradient.at(p.y, size.y), 1)
                                                  : tent_filtered(picture, centre, glm::max(step, 1.0F));
    }
  });
  return image;
}

void Plate::lay_behind(ImageF& clear, float weight) const {
  const ImageF behind = fitted(clear.size);
  for (std::size_t i = 0; i < clear.pixels.size(); ++i)
    clear.pixels[i] += vec4(vec3(behind.pixels[i]) * (weight * (1 - clamp01(clear.pixels[i].w))), 0);
}

}  // namespace lucida::kernels
