// Picks one of many lights by how much it is likely to give a point (Conty Estevez and Kulla 2018).
#pragma once

#include <vector>

#include "kernels/core/bounds.h"
#include "kernels/core/intrinsics.h"
#include "kernels/core/sampling.h"

namespace lucida::kernels {

/// A point that is lit.
struct Receiver {
  vec3 position;
  /// Light from below this does not count. Zero if light counts from all sides.
  vec3 normal{0};

  /// `hemisphere` is the normal as pack_direction() gives it, or kNone.
  static LUCIDA_HD Receiver at(vec3 position, u32 hemisphere) {
    return {position, hemisphere == kNone ? vec3(0) : unpack_direction(hemisphere)};
  }
};

struct alignas(16) LightNode {
  vec3 centre;
  float radius;
  /// Every light's normal lies in this cone.
  vec3 axis;
  float cos_spread;
  /// No light shines further than this from its normal: a right angle for a surface.
  float cos_emission;
  /// The sum of LightExtent::intensity.
  float intensity;
  /// The left child, which the right one follows; 0 for a leaf.
  u32 children;
  /// A leaf's light.
  u32 light : 31;
  u32 two_sided : 1;

  /// An estimate of the irradiance that is zero only if no light reaches the receiver. It takes means over
  /// the bounds where the paper takes maxima, which would favour large nodes.
  LUCIDA_HD float importance(const Receiver& receiver) const {
    constexpr float kShareOfMaximum = 0.1F;
    const vec3 away = receiver.position - centre;
    const float distance_squared = glm::max(length_squared(away), 1e-30F);
    const bool inside = distance_squared <= sqr(radius);
    const float inverse_distance = inside ? 1 / radius : 1 / sqrtf(distance_squared);
    const float sin_bounds = radius * inverse_distance;
    const float cosine = dot(axis, away) * inverse_distance;
    float leaving = inside ? 1
                           : narrowed(narrowed(two_sided != 0 ? fabsf(cosine) : cosine, cos_spread),
                                      safe_sqrt(1 - sqr(sin_bounds)));
    if (leaving <= cos_emission) return 0;
    if (cos_emission == 0) {
      const float focus = (1 + cos_spread) / 2;
      float mean = mean_cosine(focus * cosine, glm::min(sin_bounds + safe_sqrt(1 - sqr(focus)), 1.0F));
      if (two_sided != 0) mean = 2 * mean - focus * cosine;
      leaving = glm::mix(mean, leaving, kShareOfMaximum);
    }
    const float arriving = receiver.normal == vec3(0)
                               ? 1
                               : mean_cosine(-dot(receiver.normal, away) * inverse_distance, sin_bounds);
    return intensity * leaving * arriving / glm::max(distance_squared, sqr(radius / 2));
  }

  /// The mean of max(x, 0), for x even within `blur` of `cosine`.
  static LUCIDA_HD float mean_cosine(float cosine, float blur) {
    return fabsf(cosine) >= blur ? glm::max(cosine, 0.0F) : sqr(cosine + blur) / (4 * blur);
  }

  /// cos(max(a - b, 0)), from the cosines of a and b.
  static LUCIDA_HD float narrowed(float cos_a, float cos_b) {
    return cos_a >= cos_b ? 1 : cos_a * cos_b + safe_sqrt((1 - sqr(cos_a)) * (1 - sqr(cos_b)));
  }
};

struct LightChoice {
  u32 light;
  /// 0 if no light can reach the point.
  float probability;
};

struct LightTreeView {
  /// Null if there are no lights.
  const LightNode* nodes;
  /// By light: its turns from the root, lowest bit first, under a leading 1. 0 if it is not in the tree.
  const u32* trails;

  LUCIDA_HD LightChoice sample(const Receiver& receiver, float u) const {
    u32 node = 0;
    float probability = 1;
    while (const u32 children = nodes[node].children) {
      const vec2 probabilities = child_probabilities(children, receiver);
      const bool left = choose(probabilities.x, u);
      probability *= left ? probabilities.x : probabilities.y;
      node = left ? children : children + 1;
    }
    return {nodes[node].light, probability};
  }

  LUCIDA_HD float probability(const Receiver& receiver, u32 light) const {
    u32 trail = nodes == nullptr ? 0 : trails[light];
    float product = trail == 0 ? 0 : 1;
    for (u32 node = 0; trail > 1; trail >>= 1) {
      const u32 children = nodes[node].children;
      const vec2 probabilities = child_probabilities(children, receiver);
      product *= (trail & 1) == 0 ? probabilities.x : probabilities.y;
      node = children + (trail & 1);
    }
    return product;
  }

  // A branch is named by its first turns from the root, lowest bit first. `branches` is a power of two.

  /// One of a branch's lights, by its intensity alone.
  LUCIDA_HD LightChoice sample_branch(u32 branch, u32 branches, float u) const {
    u32 node = 0;
    float probability = 1;
    for (; nodes[node].children != 0; branch /= 2, branches /= 2) {
      const u32 children = nodes[node].children;
      const bool left = branches > 1 ? branch % 2 == 0 : choose(intensity_share(children, 0), u);
      if (branches <= 1) probability *= intensity_share(children, left ? 0 : 1);
      node = left ? children : children + 1;
    }
    return {nodes[node].light, branch == 0 ? probability : 0};
  }

  /// A light's branch, and the probability that sample_branch() gives it there.
  LUCIDA_HD LightChoice branch_of(u32 light, u32 branches) const {
    u32 trail = trails[light];
    LightChoice found{0, trail == 0 ? 0.0F : 1.0F};
    for (u32 node = 0, bit = 1; trail > 1; trail >>= 1, bit *= 2) {
      const u32 children = nodes[node].children;
      if (bit < branches) {
        found.light += (trail & 1) * bit;
      } else {
        found.probability *= intensity_share(children, trail & 1);
      }
      node = children + (trail & 1);
    }
    return found;
  }

 private:
  LUCIDA_HD float intensity_share(u32 children, u32 turn) const {
    return nodes[children + turn].intensity / (nodes[children].intensity + nodes[children + 1].intensity);
  }

  LUCIDA_HD vec2 child_probabilities(u32 children, const Receiver& receiver) const {
    const vec2 importance(load(nodes + children).importance(receiver),
                          load(nodes + children + 1).importance(receiver));
    const float sum = importance.x + importance.y;
    return sum > 0 ? importance / sum : vec2(0);
  }
};

struct LightExtent {
  /// It counts as surfaces that face every way, whose mean cosine is a quarter.
  static constexpr float kEveryWay = 4;

  u32 light;
  Bounds bounds;
  vec3 axis;
  /// -1 for a light that shines every way.
  float cos_spread;
  /// Radiant intensity along the axis. For a light that shines every way, kEveryWay times that.
  float intensity;
  bool two_sided;
  /// How far past that cone it shines.
  float cos_emission = 0;
};

struct LightTree {
  std::vector<LightNode> nodes;
  std::vector<u32> trails;
};

/// Lights are numbered below their count. Dark ones are left out.
LightTree build_light_tree(std::vector<LightExtent> lights);

}  // namespace lucida::kernels
