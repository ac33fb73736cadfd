// Where photons are sent. Each source of light aims at a few spheres around the glass and metal, and the cone
// or disc that a sphere fills is cut into bins, each with a probability of its own.
#pragma once

#include "kernels/light/lights_view.h"

namespace lucida::kernels {

/// A point of a light, as far as aiming from it goes.
struct EmissionSite {
  u32 source = 0;
  bool distant = false;
  /// For a distant light, any point of the ray.
  vec3 point{0};
  /// It shines only within the cap of this height about this axis.
  vec3 axis{0, 0, 1};
  float cap = 2;
};

struct PhotonAim {
  /// Distant lights take turns in so many sources, and the light tree is cut at this depth, at most.
  static constexpr u32 kMostDistantSources = 4;
  static constexpr u32 kMostTreeDepth = 3;

  /// The sources are the environment if it is sampled, the distant lights, and the tree's branches.
  u32 first_distant = 0;
  u32 first_branch = 0;
  u32 sources = 0;
  /// Centres, and radii in w.
  View<const vec4> targets;
  /// A source has side * side bins for each target: by ring, then by angle.
  u32 side = 1;
  /// The probability of all the bins before each, and then 1.
  const float* cumulative = nullptr;

  LUCIDA_HD u32 bins() const { return sources * static_cast<u32>(targets.size) * side * side; }
  LUCIDA_HD u32 source_of(u32 bin) const { return bin / (static_cast<u32>(targets.size) * side * side); }

  LUCIDA_HD u32 choose_bin(float u) const {
    u32 low = 0;
    for (u32 high = bins(); high - low > 1;) {
      const u32 middle = (low + high) / 2;
      (cumulative[middle] <= u ? low : high) = middle;
    }
    return low;
  }

  /// A local light gets a direction. A distant one, which has it, gets its point.
  LUCIDA_HD void sample(u32 bin, vec2 u, EmissionSite& site, vec3& direction) const {
    const vec4 target = targets[bin / (side * side) % targets.size];
    u = (vec2(bin / side % side, bin % side) + u) / static_cast<float>(side);
    if (site.distant) {
      site.point = vec3(target) + Frame::around(direction).to_world({target.w * sample_disk(u), 0});
    } else {
      const vec4 cone = cone_to(target, site);
      direction = normalize(Frame::around(cone).to_world(sample_cap(u, cone.w)));
    }
  }

  /// That a photon comes from the site's source and takes this ray: per steradian, or from a distant light
  /// per unit of area.
  LUCIDA_HD float density(const EmissionSite& site, vec3 direction) const {
    float sum = 0;
#pragma unroll 1
    for (u32 i = 0; i < targets.size; ++i) {
      const vec4 target = targets[i];
      const vec4 cone = site.distant ? vec4(direction, 0) : cone_to(target, site);
      const vec3 offset = site.distant ? site.point - vec3(target) : direction - vec3(cone);
      const vec2 across = Frame::around(cone).to_local(offset);
      // The cap's area is that of the disc whose radius is its chord.
      const float size = site.distant ? sqr(target.w) : 2 * cone.w;
      const float ring = (site.distant ? dot(across, across) : length_squared(offset)) / size;
      if (!(ring < 1)) continue;
      const vec2 u(ring, clamp01(atan2_turns(across.y, across.x) + 0.5F));
      const glm::uvec2 at = glm::min(glm::uvec2(u * static_cast<float>(side)), side - 1);
      const u32 bin = ((site.source * static_cast<u32>(targets.size) + i) * side + at.x) * side + at.y;
      sum += (cumulative[bin + 1] - cumulative[bin]) / size;
    }
    return sum * static_cast<float>(side * side) * kInvPi;
  }

 private:
  /// The axis, and the cap's height in w.
  static LUCIDA_HD vec4 cone_to(vec4 target, const EmissionSite& site) {
    const vec3 span = vec3(target) - site.point;
    const float sine_squared = sqr(target.w) / length_squared(span);
    const float cap = sine_squared < 1 ? sine_squared / (1 + sqrtf(1 - sine_squared)) : 2;
    return cap < site.cap ? vec4(normalize(span), cap) : vec4(site.axis, site.cap);
  }
};

}  // namespace lucida::kernels
