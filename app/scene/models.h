// Puts several models into one scene, in the same units and the same way up.
#pragma once

#include "app/scene/scene.h"

namespace lucida::scene {

/// Of the scene's coordinates; 1 if none of its models has units.
double metres_per_unit(const Scene& scene);

/// Adds the one model of `loaded` at the top of the scene, in the scene's units and under a name that no
/// other node there has. Each of its ids moves up by the end_index() that its table had. Meshes and images
/// are shared, not copied. A tile takes the up axis of its survey.
Id<Model> append(Scene& scene, const Scene& loaded);

/// The earliest model that its file puts in the same far place as this one: a tile of the same survey, or
/// else itself.
Id<Model> first_tile(const Scene& scene, Id<Model> model);

/// Turns the model, copies of its root and the other tiles of its survey, so that this axis of its file
/// points along +Y. It is no edit of a node: Scene::file_nodes follows.
void set_up_axis(Scene& scene, Id<Model> model, Axis up);

}  // namespace lucida::scene
