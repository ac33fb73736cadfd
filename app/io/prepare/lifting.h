// Moves some of a mesh's faces a little way off their planes.
#pragma once

#include "kernels/mesh/mesh.h"

namespace lucida::io {

struct Lift {
  /// A face that goes backwards is turned over, so that it still looks away from where it was, and one that
  /// goes both ways is copied. Both stay put unless the whole mesh is lifted: they are a body's underside.
  enum Way : u8 { kForwards, kBothWays, kBackwards };

  u32 triangle = 0;
  /// Towards the face's front.
  vec3 offset{0};
  Way way = kForwards;
};

/// Faces stay joined where their offsets roughly agree. Of several lifts of one face, one counts.
void lift_faces(kernels::Mesh& mesh, std::vector<Lift> lifts);

}  // namespace lucida::io
