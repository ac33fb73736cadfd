#include "app/batch/turntable.h"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "app/render/framing.h"
#include "app/render/settings.h"
#include "app/scene/origin.h"
#include "kernels/camera/lens.h"

namespace lucida::batch {
namespace {

glm::dvec3 turned(glm::dvec3 v, double degrees) { return scene::rotation_about({0, 1, 0}, degrees) * v; }

glm::dvec3 turned_point(glm::dvec3 point, const Turn& turn) {
  return turn.centre + turned(point - turn.centre, turn.degrees);
}

/// Turning a panel that shines straight down leaves its direction as it is, so its roll must do the turning.
float turned_roll(scene::Light panel, double degrees) {
  const vec3 wanted = turned(panel.width_axis(), degrees);
  panel.direction = turned(panel.direction, degrees);
  panel.roll = 0;
  const vec3 level = panel.width_axis();
  return glm::degrees(std::atan2(dot(cross(level, wanted), panel.direction), dot(level, wanted)));
}

/// As a lamp's bulb or a car's headlight is.
bool is_fitted(const scene::PosedScene& posed, Id<scene::Node> id) {
  const scene::Scene& scene = posed.scene();
  if (!posed.bounds(id).empty()) return true;
  const scene::Model* model = scene.models.find(scene.nodes[id].model);
  if (model == nullptr) {
    for (Id<scene::Node> above = id; above; above = scene.nodes[above].parent) {
      if (scene.nodes[above].model) return true;
    }
    return false;
  }
  const scene::Light light = world_light(posed, id);
  if (light.kind == scene::Light::Kind::kSun || scene.nodes.find(model->root) == nullptr) return false;
  const Bounds box = posed.bounds(model->root);
  const vec3 position = light.position;
  constexpr float kReach = 0.05F;
  return !box.empty() && distance(position, clamp(position, box.lo, box.hi)) <= kReach * box.radius();
}

}  // namespace

void turn_view(const Turn& turn, Params& params) {
  using Camera = render::Settings::Camera;
  params.set(&Camera::eye, scene::tidied(turned_point(params[&Camera::eye], turn)));
  params.set(&Camera::target, scene::tidied(turned_point(params[&Camera::target], turn)));
  params.set(&Camera::up, vec3(turned(params[&Camera::up], turn.degrees)));
  params.set(&render::Settings::Env::rotation,
             std::remainder(params[&render::Settings::Env::rotation] + turn.degrees, 360));
}

scene::NodeList studio_lights(const scene::PosedScene& posed) {
  scene::NodeList lights;
  for (const Id<scene::Node> id : posed.lights()) {
    if (!is_fitted(posed, id)) lights.push_back(id);
  }
  return topmost(posed.scene(), lights);
}

scene::Scene with_nodes_turned(const scene::PosedScene& posed, scene::NodeSpan nodes, const Turn& turn) {
  scene::Scene scene = posed.scene();
  glm::dmat4 change(scene::rotation_about({0, 1, 0}, turn.degrees));
  change[3] = glm::dvec4(turned_point({0, 0, 0}, turn), 1);
  for (const Id<scene::Node> id : nodes) {
    const glm::dmat4 parent = posed.absolute(scene.nodes[id].parent);
    if (!std::isnormal(determinant(parent))) continue;
    scene::Node& node = scene.nodes.edit(id);
    if (auto* light = std::get_if<scene::Light>(&node.content); light != nullptr && light->is_panel())
      light->roll = turned_roll(world_light(posed, id), turn.degrees);
    std::shared_ptr<const glm::dmat4>& offset = node.parent_inverse;
    offset = std::make_shared<const glm::dmat4>(inverse(parent) * change * parent *
                                                (offset ? *offset : glm::dmat4(1)));
  }
  return scene;
}

void frame_all_sides(const scene::PosedScene& posed, ivec2 size, Params& params) {
  const glm::dvec3 origin = posed.scene().origin;
  const render::Survey shape = render::survey(posed);
  const kernels::Camera camera = render::camera_from(params, origin);
  const kernels::Lens lens(camera, size, vec3(0));
  if (shape.points.empty() ||
      std::ranges::any_of(shape.points, [&lens](vec3 p) { return lens.eccentricity(p) > 1; }))
    return;
  const kernels::Camera fitted = turntable_camera(shape, normalize(camera.eye - camera.target), camera.fov,
                                                  static_cast<float>(size.x) / static_cast<float>(size.y));
  constexpr float kWideShot = 1.3F;
  if (distance(camera.eye, fitted.target) > kWideShot * distance(fitted.eye, fitted.target)) return;
  params.set(&render::Settings::Camera::eye, scene::absolute(fitted.eye, origin));
  params.set(&render::Settings::Camera::target, scene::absolute(fitted.target, origin));
}

void frame_sphere(const scene::PosedScene& posed, ivec2 size, Params& params) {
  const glm::dvec3 origin = posed.scene().origin;
  const Bounds bounds = posed.bounds();
  if (bounds.empty()) return;
  const kernels::Camera camera = render::camera_from(params, origin);
  const float narrowness = std::min(static_cast<float>(size.x) / static_cast<float>(size.y), 1.0F);
  constexpr float kFill = 0.9F;
  const float half_angle = std::atan(std::tan(camera.fov * kPi / 360) * narrowness * kFill);
  const vec3 back = camera.eye - camera.target;
  const vec3 eye =
      camera.target + back * std::max(bounds.radius() / std::sin(half_angle) / length(back), 1.0F);
  params.set(&render::Settings::Camera::eye, scene::absolute(eye, origin));
}

}  // namespace lucida::batch
