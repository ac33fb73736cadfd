// What the guiding cache knows of one piece of surface: the light that arrives there, as a uniform part and a
// few von Mises-Fisher lobes (Ruppert, Herholz and Lensch 2020), and its product with a BSDF.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/core/intrinsics.h"
#include "kernels/material/scattering.h"

namespace lucida::kernels {

constexpr int kLobes = 8;

/// Two floats with 8 significant bits each.
struct BfloatPair {
  u32 bits = 0;

  static LUCIDA_HD BfloatPair of(float first, float second) {
    return {((float_bits(first) + 0x8000U) & 0xffff0000U) | (float_bits(second) + 0x8000U) >> 16};
  }
  LUCIDA_HD float first() const { return bits_float(bits & 0xffff0000U); }
  LUCIDA_HD float second() const { return bits_float(bits << 16); }
};

/// The lesser of two numbers that are not negative. The host's compiler can vectorise this one.
LUCIDA_HD float lesser(float a, float b) {
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return bits_float(std::min<int>(float_bits(a), float_bits(b)));
#endif
}

/// exp(-x), for x that is not negative. On the host it is good to 4e-6, can be vectorised, and stops short of
/// the denormal numbers.
LUCIDA_HD float decay(float x) {
#ifdef __CUDA_ARCH__
  return expf(-x);
#else
  const float halvings = lesser(x, 40) * 1.44269504F;
  const auto whole = static_cast<int>(halvings);
  const float rest = halvings - static_cast<float>(whole);
  return bits_float((127 - whole) << 23) *
         (0.99999736F +
          rest * (-0.69302837F + rest * (0.23933221F + rest * (-0.053060284F + rest * 0.0067603362F))));
#endif
}

/// It aims at a point, so it holds for the whole cell however near the light is.
struct alignas(16) GuidingLobe {
  /// Any wider, and samples would too often fall past the far pole.
  static constexpr float kMostVariance = 0.3F;

  vec3 focus;
  BfloatPair variance_and_weight;

  /// In square radians each way: the inverse of the concentration.
  LUCIDA_HD float variance() const { return variance_and_weight.first(); }
  /// Its radiance, integrated over directions.
  LUCIDA_HD float weight() const { return variance_and_weight.second(); }

  LUCIDA_HD vec3 axis(vec3 p) const { return (focus - p) * (1 / sqrtf(length_squared(focus - p) + 1e-36F)); }

  LUCIDA_HD float pdf(vec3 axis, vec3 direction) const {
    const float concentration = 1 / variance();
    return concentration * (kInvPi / 2) * decay(0.5F * concentration * length_squared(direction - axis));
  }

  /// The density is not normalised over the sphere. What it lacks is returned as a failure.
  LUCIDA_HD ScatterSample sample(vec3 p, vec2 u) const {
    const float drop = -logf(1 - u.x) * variance();
    if (!(drop < 2)) return {};
    const vec3 local(safe_sqrt(drop * (2 - drop)) * sample_circle(u.y), 1 - drop);
    return {normalize(Frame::around(axis(p)).to_world(local)), vec3(0), kProposedPdf};
  }
};

/// The light that a BSDF reflects of a lobe, split by which of the two is the narrower, and so the better one
/// to sample.
struct LobeProduct {
  float by_lobe;
  float by_bsdf;

  static LUCIDA_HD LobeProduct of(const BsdfProxy& bsdf, const GuidingLobe& lobe, vec3 axis) {
    const float variance = lobe.variance();
    const float cosine = dot(bsdf.normal, axis);
    // The mean of the clamped cosine over the lobe.
    const float above = 0.5F * (cosine + sqrtf(sqr(cosine) + 0.5F * variance));
    const float matte = kInvPi * (bsdf.diffuse * above + bsdf.translucent * (above - cosine));
    // GGX at the half vector, roughened by the lobe.
    const float cos_view = fabsf(dot(bsdf.normal, bsdf.wo));
    const float cos_half_squared = lesser(sqr(cos_view + cosine) / (2.0001F + 2 * dot(bsdf.wo, axis)), 1);
    const float own = sqr(bsdf.alpha);
    const float both = own + 0.5F * variance;
    const float glossy = bsdf.glossy * kInvPi / (2 * cos_view + 2 * sqrtf(own + sqr(cos_view))) *
                         lesser(8 * above, 1) / sqr(1 + cos_half_squared * (both - 1));
    return {lobe.weight() * (matte + glossy * own), lobe.weight() * glossy * 0.5F * variance};
  }
};

struct alignas(16) GuidingCell {
  /// The radiance that a white surface here reflects, of the light that shadow rays find and of all other
  /// light. The weights of `ambient` and the lobes are shares of the second.
  float direct;
  float indirect;
  float ambient;
  /// How much a shadow ray is worth to the environment, the distant lights and the light tree. None is 0.
  u32 environment_weight : 8;
  u32 distant_weight : 8;
  u32 tree_weight : 8;
  GuidingLobe lobes[kLobes];
};

/// A cell's light times a BSDF, at one point.
struct GuidedMixture {
  /// The light that is best sampled by each lobe, and by all of them.
  std::array<float, kLobes> weights{};
  float by_lobes = 0;
  float by_bsdf = 0;

  static LUCIDA_HD GuidedMixture of(const GuidingCell& cell, vec3 p, const BsdfProxy& bsdf) {
    GuidedMixture mixture{.by_bsdf = cell.ambient};
    std::array<float, kLobes> by_bsdf;
    // Here and below the sums have a loop of their own, so that the host's compiler vectorises the first.
    for (int k = 0; k < kLobes; ++k) {
      const GuidingLobe lobe = cell.lobes[k];
      const LobeProduct product = LobeProduct::of(bsdf, lobe, lobe.axis(p));
      mixture.weights[k] = product.by_lobe;
      by_bsdf[k] = product.by_bsdf;
    }
    for (int k = 0; k < kLobes; ++k) {
      mixture.by_lobes += mixture.weights[k];
      mixture.by_bsdf += by_bsdf[k];
    }
    return mixture;
  }

  /// The reflected light, over the cell's mean.
  LUCIDA_HD float total() const { return by_lobes + by_bsdf; }

  /// From the lobes alone.
  LUCIDA_HD ScatterSample sample(const GuidingCell& cell, vec3 p, vec2 u) const {
    const float x = u.x * by_lobes;
    int chosen = 0;
    float start = 0;
    float width = weights[0];
    float running = weights[0];
#pragma unroll
    for (int k = 1; k < kLobes; ++k) {
      if (running <= x && weights[k] > 0) {
        chosen = k;
        start = running;
        width = weights[k];
      }
      running += weights[k];
    }
    return cell.lobes[chosen].sample(p, {glm::min((x - start) / width, kOneMinusEpsilon), u.y});
  }

  LUCIDA_HD float pdf(const GuidingCell& cell, vec3 p, vec3 direction) const {
    std::array<float, kLobes> terms;
    for (int k = 0; k < kLobes; ++k) {
      const GuidingLobe lobe = cell.lobes[k];
      terms[k] = weights[k] * lobe.pdf(lobe.axis(p), direction);
    }
    float sum = 0;
    for (const float term : terms) sum += term;
    return sum / by_lobes;
  }
};

}  // namespace lucida::kernels
