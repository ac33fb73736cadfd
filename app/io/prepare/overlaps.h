// Finds the faces that lie on one another.
#pragma once

#include <functional>

#include "app/io/prepare/shared_planes.h"

namespace lucida::io {

struct Overlap {
  /// The other face.
  u32 face = 0;
  /// Of the area of the face whose overlap this is.
  float share = 0;
};

/// How far apart two parallel faces may be and still coincide; negative if the pair is of no interest.
using Tolerance = std::function<float(const PlacedFace& face, const PlacedFace& other)>;

/// For each face, those that share some of its area. No tolerance is above `reach`. In a heap of faces, a
/// face gets only some of them.
std::vector<std::vector<Overlap>> find_overlaps(std::span<const PlacedFace> faces, float reach,
                                                const Tolerance& tolerance, const Loading& loading);

}  // namespace lucida::io
