// A scene's lights as kernels see them: pointers into a Device's memory, passed by value.
#pragma once

#include "kernels/core/view.h"
#include "kernels/light/light_tree.h"
#include "kernels/light/punctual_light.h"

namespace lucida::kernels {

/// A face or a sphere that is sampled as a light, named as a hit names it.
struct alignas(8) Emitter {
  u32 primitive;
  u32 instance;

  LUCIDA_HD u64 key() const { return u64{instance} << 32 | primitive; }
};

struct LightsView {
  /// The tree's lights are the emitters, then the point and spot lights.
  LightTreeView tree;
  /// Sorted by key().
  View<const Emitter> emitters;
  View<const PunctualLight> local;
  View<const PunctualLight> distant;
};

}  // namespace lucida::kernels
