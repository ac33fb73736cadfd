// A scene's lights as kernels see them: pointers into a Device's memory, passed by value.
#pragma once

#include "kernels/core/view.h"
#include "kernels/light/analytic_light.h"
#include "kernels/light/light_tree.h"

namespace lucida::kernels {

/// A face or a sphere that is sampled as a light, named as a hit names it.
struct alignas(8) Emitter {
  u32 primitive;
  u32 instance;

  LUCIDA_HD u64 key() const { return u64{instance} << 32 | primitive; }
};

struct LightsView {
  /// The tree's lights are the emitters, then the local ones.
  LightTreeView tree;
  /// Sorted by key().
  View<const Emitter> emitters;
  View<const AnalyticLight> local;
  View<const AnalyticLight> distant;
  /// How many of the local and of the distant lights a ray can meet. They come first.
  u32 panels;
  u32 sun_discs;

  LUCIDA_HD bool has_sized() const { return panels + sun_discs > 0; }
};

}  // namespace lucida::kernels
