#include <utility>

#include "kernels/core/sampling.h"
#include "kernels/exec/launch.cuh"
#include "kernels/render/denoiser.h"

namespace lucida {
namespace {

constexpr int kPasses = 5;
/// Brightnesses this many standard deviations apart weigh 1 / e.
constexpr float kDeviations = 3;
/// With fewer samples a pixel's own variance says little, and its neighbours' differences count too.
constexpr int kFewSamples = 4;

/// The light that arrives, with its variance in w: the picture without its textures, which stay sharp.
using Light = float4;
/// The mean normal, with the depth in w. All zero where there is nothing to filter.
using Shape = float4;

LUCIDA_HD vec3 xyz(float4 v) { return {v.x, v.y, v.z}; }
LUCIDA_HD float4 packed(vec3 v, float w) { return {v.x, v.y, v.z, w}; }
LUCIDA_HD vec3 divisor(const Guide& guide) { return guide.albedo + 0.02F; }

struct Separate {
  const vec4* film;
  const Guide* guides;
  int samples;
  Light* lights;
  Shape* shapes;

  LUCIDA_HD void operator()(std::size_t i) const {
    const Guide guide = guides[i];
    const vec3 scattered = vec3(film[i]) - guide.emitted;
    const float variance =
        glm::max(guide.moment - sqr(average(scattered)), 0.0F) / static_cast<float>(glm::max(samples - 1, 1));
    const vec3 light = scattered / divisor(guide);
    // Scaled as the light was, by whatever colours it has.
    const float gain = average(scattered) > 0 ? average(light) / average(scattered) : 1;
    lights[i] = packed(light, variance * sqr(gain));
    shapes[i] = packed(guide.normal, film[i].w > 0 ? guide.depth / film[i].w : 0);
  }
};

/// One pixel's view of the pixels around it.
class Neighbourhood {
 public:
  LUCIDA_HD Neighbourhood(const Shape* shapes, ivec2 size, std::size_t pixel)
      : shapes_(shapes),
        size_(size),
        at_(static_cast<int>(pixel) % size.x, static_cast<int>(pixel) / size.x),
        shape_(shapes[pixel]),
        slope_(slope({1, 0}), slope({0, 1})) {}

  /// Calls add(pixel, weight) for 5x5 pixels `step` apart; the weight says how like this one's their surface
  /// is.
  template <class Add>
  LUCIDA_HD void visit(int step, const Add& add) const {
    for (int y = -2; y <= 2; ++y) {
      for (int x = -2; x <= 2; ++x) {
        const ivec2 offset = step * ivec2(x, y);
        const ivec2 p = at_ + offset;
        if (p.x < 0 || p.y < 0 || p.x >= size_.x || p.y >= size_.y) continue;
        const int pixel = p.y * size_.x + p.x;
        const Shape other = shapes_[pixel];
        const float tolerance = 2 * dot(slope_, abs(vec2(offset))) + 0.01F * shape_.w + 1e-30F;
        // A pixel on an edge has a short mean normal, which lets it draw on both sides.
        const float turn = glm::max(dot(xyz(shape_) - xyz(other), xyz(shape_)), 0.0F);
        const float unlike = fabsf(other.w - shape_.w) / tolerance + 32 * turn;
        add(pixel, spline(x) * spline(y) * expf(-unlike));
      }
    }
  }

 private:
  static LUCIDA_HD float spline(int i) { return i == 0 ? 6.0F : i * i == 1 ? 4.0F : 1.0F; }

  /// The smaller change in depth to either side, which is not across an edge.
  LUCIDA_HD float slope(ivec2 axis) const {
    const auto change = [this](ivec2 p) {
      if (p.x < 0 || p.y < 0 || p.x >= size_.x || p.y >= size_.y) return shape_.w;
      return fabsf(shapes_[p.y * size_.x + p.x].w - shape_.w);
    };
    return glm::min(change(at_ + axis), change(at_ - axis));
  }

  const Shape* shapes_;
  ivec2 size_;
  ivec2 at_;
  Shape shape_;
  vec2 slope_;
};

struct Pass {
  const Shape* shapes;
  ivec2 size;
  const Light* in;
  Light* out;
};

/// A few samples often all miss the light, so a pixel is taken to be at least as noisy as those around it.
struct PoolVariance : Pass {
  int samples;

  LUCIDA_HD void operator()(std::size_t i) const {
    vec4 sum(0, 0, 0, 1e-20F);
    Neighbourhood(shapes, size, i).visit(1, [&](int pixel, float weight) {
      const float brightness = average(xyz(in[pixel]));
      sum += weight * vec4(brightness, sqr(brightness), in[pixel].w, 1);
    });
    sum /= sum.w;
    const float between = samples < kFewSamples ? sum.y - sqr(sum.x) : 0;
    const float own = samples == 1 ? sqr(average(xyz(in[i])) - sum.x) : in[i].w;
    out[i] = packed(xyz(in[i]), glm::max(own, glm::max(sum.z, between)));
  }
};

struct Blur : Pass {
  int step;

  LUCIDA_HD void operator()(std::size_t i) const {
    const Light centre = in[i];
    out[i] = centre;
    if (xyz(shapes[i]) == vec3(0)) return;
    vec4 sum(0);
    float total = 0;
    Neighbourhood(shapes, size, i).visit(step, [&](int pixel, float weight) {
      // Both variances count, so a rare bright sample is shared out and not thrown away.
      const Light other = in[pixel];
      const float noise = kDeviations * sqrtf(centre.w + other.w) + 1e-20F;
      weight *= expf(-sqr(average(xyz(other) - xyz(centre)) / noise));
      sum += weight * vec4(xyz(other), weight * other.w);
      total += weight;
    });
    if (total > 0) out[i] = packed(vec3(sum) / total, sum.w / sqr(total));
  }
};

struct Recombine {
  const vec4* film;
  const Guide* guides;
  Light* lights;

  LUCIDA_HD void operator()(std::size_t i) const {
    const vec3 radiance = xyz(lights[i]) * divisor(guides[i]) + guides[i].emitted;
    lights[i] = packed(is_finite(radiance) ? glm::max(radiance, 0.0F) : vec3(film[i]), film[i].w);
  }
};

}  // namespace

View<const vec4> Denoiser::run(const Device& device, View<const vec4> film, View<const Guide> guides,
                               ivec2 size, int samples) {
  // As float4, which loads in one instruction; a Buffer is aligned for it.
  const auto room = [&](Buffer<vec4>& buffer) {
    buffer.reserve(device, film.size);
    return reinterpret_cast<float4*>(buffer.data());
  };
  Shape* shapes = room(shapes_);
  Light* from = room(lights_[0]);
  Light* to = room(lights_[1]);
  launch(device, film.size, Separate{film.data, guides.data, samples, to, shapes});
  launch(device, film.size, PoolVariance{{shapes, size, to, from}, samples});
  for (int pass = 0; pass < kPasses; ++pass) {
    launch(device, film.size, Blur{{shapes, size, from, to}, 1 << pass});
    std::swap(from, to);
  }
  launch(device, film.size, Recombine{film.data, guides.data, from});
  return {reinterpret_cast<const vec4*>(from), film.size};
}

}  // namespace lucida
