// A film with its AOVs, as the denoisers and the diagnostic views read it.
#pragma once

#include "kernels/core/view.h"
#include "kernels/film/aovs.h"

namespace lucida::kernels {

/// What a pixel is divided by to leave the light that arrives. A black surface still has highlights.
LUCIDA_HD vec3 demodulation_factor(vec3 albedo) { return albedo + 0.04F; }

/// In one Device's memory, rows from top to bottom.
struct FilmView {
  View<const vec4> pixels;
  View<const Aovs> aovs;
  ivec2 size{0};
  /// The background is clear, so a ground that catches shadows leaves them in alpha.
  bool transparent = false;

  /// The pixel sees only such a ground: it has no colour, and its alpha and moment are the shadow's.
  LUCIDA_HD bool is_shadow(std::size_t i) const {
    const Aovs& aov = aovs[i];
    return transparent && aov.normal.y > 0 && aov.normal.x == 0 && aov.normal.z == 0 &&
           aov.albedo == vec3(0) && vec3(pixels[i]) == vec3(0);
  }

  /// The mean distance of what the pixel's rays hit, or 0 if they hit nothing.
  LUCIDA_HD float depth(std::size_t i) const {
    // Alpha is the share that hit, but for a shadow's; the mean normal's length is that share or a little
    // less.
    const float hit = glm::min(glm::max(pixels[i].w, length(aovs[i].normal)), 1.0F);
    return hit > 0 ? aovs[i].depth / hit : 0;
  }
};

}  // namespace lucida::kernels
