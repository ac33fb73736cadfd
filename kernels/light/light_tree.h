// Picks one of many lights by how much it is likely to give a point (Conty Estevez and Kulla 2018).
#pragma once

#include <vector>

#include "kernels/core/bounds.h"
#include "kernels/core/sampling.h"

namespace lucida::kernels {

struct alignas(16) LightNode {
  vec3 centre;
  float radius;
  /// Every light's normal lies in this cone.
  vec3 axis;
  float cos_spread;
  /// Summed radiant intensity along the normals.
  float intensity;
  /// The left child, which the right one follows; 0 for a leaf.
  u32 children;
  /// A leaf's light.
  u32 light;
  bool two_sided;

  /// An estimate of the irradiance at p that is zero only if no light reaches it.
  LUCIDA_HD float importance(vec3 p) const {
    const vec3 away = p - centre;
    const float distance_squared = length_squared(away);
    if (distance_squared <= sqr(radius)) return intensity / glm::max(sqr(radius), 1e-30F);
    const float inverse_distance = 1 / sqrtf(distance_squared);
    float cosine = dot(axis, away) * inverse_distance;
    if (two_sided) cosine = fabsf(cosine);
    const float sin_bounds = radius * inverse_distance;
    cosine = narrowed(narrowed(cosine, cos_spread), safe_sqrt(1 - sqr(sin_bounds)));
    return intensity * glm::max(cosine, 0.0F) / distance_squared;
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

  LUCIDA_HD LightChoice sample(vec3 p, float u) const {
    u32 node = 0;
    float probability = 1;
    while (const u32 children = nodes[node].children) {
      const vec2 probabilities = child_probabilities(children, p);
      const bool left = choose(probabilities.x, u);
      probability *= left ? probabilities.x : probabilities.y;
      node = left ? children : children + 1;
    }
    return {nodes[node].light, probability};
  }

  LUCIDA_HD float probability(vec3 p, u32 light) const {
    u32 trail = nodes == nullptr ? 0 : trails[light];
    float product = trail == 0 ? 0 : 1;
    for (u32 node = 0; trail > 1; trail >>= 1) {
      const u32 children = nodes[node].children;
      const vec2 probabilities = child_probabilities(children, p);
      product *= (trail & 1) == 0 ? probabilities.x : probabilities.y;
      node = children + (trail & 1);
    }
    return product;
  }

 private:
  LUCIDA_HD vec2 child_probabilities(u32 children, vec3 p) const {
    const vec2 importance(nodes[children].importance(p), nodes[children + 1].importance(p));
    const float sum = importance.x + importance.y;
    return sum > 0 ? importance / sum : vec2(0);
  }
};

struct LightExtent {
  u32 light;
  Bounds bounds;
  vec3 axis;
  /// -1 for a light that shines every way.
  float cos_spread;
  float intensity;
  bool two_sided;
};

struct LightTree {
  std::vector<LightNode> nodes;
  std::vector<u32> trails;
};

/// Lights are numbered below their count. Dark ones are left out.
LightTree build_light_tree(std::vector<LightExtent> lights);

}  // namespace lucida::kernels
