#include "app/scene/origin.h"

#include <algorithm>

#include "app/base/param_spec.h"
#include "app/scene/scene.h"

namespace lucida::scene {
namespace {

/// From the coordinates of the model's root to the scene's, as the user has placed it and with no animation.
glm::dmat4 root_placement(const Scene& scene, const Model& model) {
  if (scene.nodes.find(model.root) == nullptr) return scene.file_nodes[model.root].local;
  glm::dmat4 transform(1);
  for (Id<Node> id = model.root; id; id = scene.nodes[id].parent) {
    const Node& node = scene.nodes[id];
    transform = posed(node.local, node.pose) * transform;
    if (node.parent_inverse) transform = *node.parent_inverse * transform;
  }
  return transform;
}

}  // namespace

glm::dvec3 round_offset(glm::dvec3 centre, double radius) {
  const double reach = length(centre);
  // Within a thousand units, only a speck is worth moving.
  if (!(radius > 0 && std::isfinite(reach) && reach > radius * (reach > 1000 ? 16 : 4096)))
    return glm::dvec3(0);
  // Whole numbers, unless the thing is much smaller than 1.
  const double step = std::pow(10, std::floor(std::log10(std::max(radius, std::min(1000 * radius, 1.0)))));
  return round(centre / step) * step + 0.0;
}

void settle_origin(Scene& scene) {
  glm::dvec3 centre = scene.origin;
  double radius = 0;
  scene.models.for_each([&](Id<Model> /*id*/, const Model& model) {
    if (model.radius == 0) return;
    const glm::dmat4 placement = root_placement(scene, model);
    if (const double own = model.radius * length(placement[0]); own > radius) {
      radius = own;
      centre = placement * glm::dvec4(model.centre, 1);
    }
  });
  if (round_offset(centre - scene.origin, radius) == glm::dvec3(0)) return;
  // A float, so that taking it from a file's own floats loses nothing.
  if (const vec3 origin = round_offset(centre, radius); is_finite(origin)) scene.origin = origin;
}

bool is_adrift(const Scene& scene, const Model& model) {
  if (model.radius == 0 || scene.nodes.find(model.root) == nullptr) return false;
  // A float's step is then a hundredth of its radius.
  constexpr double kMostRadii = 1e5;
  const glm::dmat4 placement = root_placement(scene, model);
  return distance(glm::dvec3(placement * glm::dvec4(model.centre, 1)), scene.origin) >
         kMostRadii * model.radius * length(placement[0]);
}

glm::dvec3 absolute(vec3 point, glm::dvec3 origin) { return origin + shortest_decimal(point); }

glm::dvec3 tidied(glm::dvec3 point) {
  for (int axis = 0; axis < 3; ++axis) {
    double& x = point[axis];
    x = std::abs(x) < 16 ? shortest_decimal(static_cast<float>(x)) : std::round(x * 1e6) / 1e6;
  }
  return point;
}

}  // namespace lucida::scene
