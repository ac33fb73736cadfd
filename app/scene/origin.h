// Far coordinates, such as a survey's. A float has half-metre steps at 5,000 km, so floats are measured from
// a point nearby. Files, parameters and nodes are absolute, in doubles; the world of PosedScene and the
// renderer is relative to Scene::origin.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::scene {

struct Model;
struct Scene;

/// A round point near a thing of this centre and radius; zero if floats resolve the thing where it is.
glm::dvec3 round_offset(glm::dvec3 centre, double radius);

/// Moves the origin to the largest model, if that is far from it. Nothing else in the scene changes, but
/// points of the world that were taken before are stale.
void settle_origin(Scene& scene);

/// Whether the model lies so far from the origin, and so from the largest model, that floats blur it.
bool is_adrift(const Scene& scene, const Model& model);

/// A point of the world as files and parameters have it, in the fewest digits that name the float.
glm::dvec3 absolute(vec3 point, glm::dvec3 origin);
/// Without the digits that a calculation leaves: as fine as a float near zero, and to a millionth elsewhere.
glm::dvec3 tidied(glm::dvec3 point);

}  // namespace lucida::scene
