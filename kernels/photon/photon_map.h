// The photons of one pass, summed by voxel in a hash table. A camera path reads only the voxel that it is in.
// Each pass turns, shifts and scales the grid at random, so over many passes the voxels blur into a tent.
#pragma once

#include "kernels/core/atomics.h"
#include "kernels/core/hash.h"
#include "kernels/core/intrinsics.h"
#include "kernels/guiding/guiding_cache.h"

namespace lucida::kernels {

struct PhotonVoxel {
  u32 slot;
  /// Never 0.
  u32 key;
  /// The kernel's area on a surface. In a medium, where a photon counts by its way in widths, a face's.
  float area;
};

/// Voxels grow with the distance from the eye, as pixels do. A `normal` of zero stands for a medium.
struct PhotonGrid {
  Frame frame{};
  vec3 shift{0};
  /// From 1 to 2: widths are this times a power of two.
  float scale = 1;
  vec3 eye{0};
  /// A width over its distance, and the least width; on surfaces in x, and in media in y.
  vec2 spread{0};
  vec2 least{0};

  /// That of the voxels around p, as a mean over passes.
  LUCIDA_HD float width(vec3 p, vec3 normal) const {
    const bool medium = normal == vec3(0);
    return glm::max(length(p - eye) * (medium ? spread.y : spread.x), medium ? least.y : least.x);
  }

  LUCIDA_HD PhotonVoxel voxel(vec3 p, vec3 normal) const {
    const u32 exponent = float_bits(width(p, normal) * 1.41421356F / scale) >> 23;
    const float side = scale * bits_float(exponent << 23);
    const uvec3 at = glm::ivec3(glm::floor(glm::clamp(frame.to_local(p - eye) / side + shift, -1e9F, 1e9F)));
    const vec3 facing = frame.to_local(normal);
    const bool medium = normal == vec3(0);
    const u32 kind = exponent * 8 + (medium ? 6 : facing_of(facing));
    const u32 row = hash32(hash32(at.x, kind), at.y);
    return {hash32(row, at.z), hash32(at.x * 0x85ebca77U + at.y * 0xc2b2ae3dU + kind, at.z) | 1U,
            sqr(side) * (medium ? 1 : tent_section(facing))};
  }

  /// Two points share a voxel with a probability that is a tent along each axis. This is its integral over a
  /// plane: the density at 0 of three tent-distributed numbers, summed with the normal's weights.
  static LUCIDA_HD float tent_section(vec3 normal) {
    const vec3 n = abs(normal);
    const float a = max_component(n);
    const float c = glm::min(n.x, glm::min(n.y, n.z));
    const float b = glm::max(n.x + n.y + n.z - a - c, 1e-6F);
    const float mean = b / 3 + sqr(c) / (6 * b) - c * sqr(c / b) / 30;
    const float over = b + c - a;
    const float tail = over > 1e-3F ? over * sqr(sqr(over) / (b * c)) / 60 : 0;
    return (1 - (mean - tail) / a) / a;
  }
};

/// Integers, so that the order in which photons arrive does not matter.
struct alignas(16) PhotonCell {
  u64 flux[3];
  /// One photon stands for them all, chosen by its flux (Efraimidis and Spirakis 2006). From the top: its
  /// bid, its scattering events in kEventBits, and its direction in 32.
  u64 speaker;

  static constexpr int kEventBits = 10;
};

struct GatheredPhotons {
  /// Over the voxel's area; zero if there are none.
  vec3 flux{0};
  /// Where they come from.
  vec3 direction{0};
  int events = 0;
};

struct PhotonMap {
  /// The table is kept half empty, so a run this long does not occur.
  static constexpr u32 kMostProbes = 256;

  /// By slot; 0 where it is empty. Null if there are no photons.
  u32* keys = nullptr;
  PhotonCell* cells = nullptr;
  /// The number of slots, which is a power of two, less one.
  u32 mask = 0;
  /// The flux that a cell counts as 1.
  float unit = 1;
  PhotonGrid grid;

  /// `direction` is where it comes from, and `u` a random number.
  LUCIDA_HD void deposit(const PhotonVoxel& voxel, vec3 flux, vec3 direction, int events, float u) const {
    const vec3 counts = glm::min(flux / unit, 0x1p52F);
    for (u32 probe = 0; probe < kMostProbes; ++probe) {
      const u32 slot = (voxel.slot + probe) & mask;
      if (const u32 owner = claim(keys[slot], voxel.key); owner != 0 && owner != voxel.key) continue;
      PhotonCell& cell = cells[slot];
      for (int c = 0; c < 3; ++c) atomic_add(cell.flux[c], static_cast<u64>(rintf(counts[c])));
      const u64 bid = float_bits(average(counts) / (1e-7F - logf(1 - u))) >> (PhotonCell::kEventBits - 1);
      const u64 tag = bid << PhotonCell::kEventBits | static_cast<u32>(events);
      raise_to(&cell.speaker, tag << 32 | pack_direction(direction));
      return;
    }
  }

  LUCIDA_HD GatheredPhotons gather(vec3 p, vec3 normal) const {
    const PhotonVoxel voxel = grid.voxel(p, normal);
    for (u32 probe = 0; probe < kMostProbes; ++probe) {
      const u32 slot = (voxel.slot + probe) & mask;
      const u32 owner = keys[slot];
      if (owner == 0) break;
      if (owner != voxel.key) continue;
      const PhotonCell cell = load(cells + slot);
      return {vec3(cell.flux[0], cell.flux[1], cell.flux[2]) * (unit / voxel.area),
              unpack_direction(static_cast<u32>(cell.speaker)),
              static_cast<int>((cell.speaker >> 32) % (1U << PhotonCell::kEventBits))};
    }
    return {};
  }
};

}  // namespace lucida::kernels
