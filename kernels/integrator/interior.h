// Which solids a path is in, and which of them fills the space (Schmidt and Budge 2002).
#pragma once

#include "kernels/geometry/scene_view.h"

namespace lucida::kernels {

/// Solids are named by their material plus one, and 0 is the air.
struct Interior {
  static constexpr int kBits = 21;
  static constexpr u64 kMask = (1U << kBits) - 1;

  /// The one that fills the space.
  u32 solid = 0;
  /// Up to three that give way to it, kBits each. The lowest comes next.
  u64 others = 0;

  LUCIDA_HD Interior entering(const Material* materials, u32 entered) const {
    if (solid == 0 || displaces(materials, entered, solid))
      return {entered, (others << kBits | solid) << 1 >> 1};
    int shift = 0;
    while (shift < 2 * kBits && at(shift) != 0 && !displaces(materials, entered, at(shift))) shift += kBits;
    return {solid, (below(shift) | (others >> shift << kBits | entered) << shift) << 1 >> 1};
  }

  /// One body may be made of several meshes, so another solid of the same index will do.
  LUCIDA_HD Interior leaving(const Material* materials, u32 left) const {
    for (int exact = 1; exact >= 0; --exact) {
      const auto matches = [&](u32 held) {
        return held == left ||
               (exact == 0 && held != 0 && materials[held - 1].ior == materials[left - 1].ior);
      };
      for (int shift = 2 * kBits; shift >= 0; shift -= kBits) {
        if (matches(at(shift))) return {solid, below(shift) | others >> shift >> kBits << shift};
      }
      if (matches(solid)) return {at(0), others >> kBits};
    }
    return *this;
  }

  bool operator==(const Interior&) const = default;

  /// By priority, then the inner one, then the one that was entered last.
  static LUCIDA_HD bool displaces(const Material* materials, u32 entered, u32 held) {
    const Material& a = materials[entered - 1];
    const Material& b = materials[held - 1];
    return a.priority != b.priority ? a.priority > b.priority : a.nesting >= b.nesting;
  }

 private:
  LUCIDA_HD u32 at(int shift) const { return static_cast<u32>(others >> shift & kMask); }
  LUCIDA_HD u64 below(int shift) const { return others & ((u64{1} << shift) - 1); }
};

/// What lies on the far side of a surface that a path has hit.
struct Crossing {
  Interior beyond;
  /// The solid against the surface's front.
  u32 surrounding = 0;
  /// The surface lies within a solid that fills the space, and so is not there.
  bool hidden = false;

  /// Without kNested, every solid is taken to lie in the air.
  template <bool kNested>
  static LUCIDA_HD Crossing of(const Material* materials, const Interior& here, u32 material, bool enters) {
    const Material& m = materials[material];
    const u32 own = material + 1;
    if (!m.solid) return {here};
    if (!kNested || m.nesting == 0) return {{enters ? own : 0, here.others}};
    if (enters) {
      const Interior beyond = here.entering(materials, own);
      return {beyond, here.solid, beyond.solid != own};
    }
    const Interior beyond = here.leaving(materials, own);
    // A path may not know of a solid that it started in.
    const bool unknown = beyond.solid == here.solid && beyond.others == here.others;
    const bool fills = unknown ? here.solid == 0 || Interior::displaces(materials, own, here.solid)
                               : beyond.solid != here.solid;
    return {beyond, beyond.solid, !fills};
  }
};

}  // namespace lucida::kernels
