// Far coordinates, such as a survey's. A float has half-metre steps at 5,000 km, so floats are measured from
// a point nearby.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::scene {

/// A round point near a thing of this centre and radius; zero if floats resolve the thing where it is.
glm::dvec3 round_offset(glm::dvec3 centre, double radius);

}  // namespace lucida::scene
