#include "app/viewer/editor/geometry/placing.h"

#include <algorithm>

#include <glm/trigonometric.hpp>

#include "app/scene/irradiance.h"

namespace lucida::viewer::edit {
namespace {

/// Makes white paint nearly white at exposure 0.
constexpr double kKeyIrradiance = 2.5;

constexpr float kSoftSunDegrees = 2;

struct Role {
  /// To the right, up, and towards the camera.
  dvec3 from;
  double strength;
};
constexpr std::array<Role, 3> kRoles = {
    {{{-0.6, 0.68, 0.5}, 1}, {{0.8, 0.5, 0.45}, 0.4}, {{0.35, 0.85, -0.5}, 1}}};

/// A file's lights come in any brightness, and the exposure follows them.
double brightest_irradiance(std::span<const scene::Light> lights, dvec3 point) {
  double most = 0;
  for (const scene::Light& light : lights) {
    const double irradiance = irradiance_at(light, distance(light.position, point));
    if (std::isfinite(irradiance)) most = std::max(most, irradiance);
  }
  return most;
}

}  // namespace

scene::Light suggested_light(scene::Light::Kind kind, std::size_t number, const Projection& view,
                             double depth, std::span<const scene::Light> file_lights,
                             const std::function<double(const Line&)>& reach) {
  const Line middle = view.ray(0.5 * view.size());
  const dvec3 subject = middle.at(depth);
  const double half_height = 0.5 * view.size().y * view.pixel_size(depth);

  const Role& role = kRoles[number % kRoles.size()];
  const dvec3 side =
      normalize(role.from.x * view.right() + role.from.y * view.up() - role.from.z * view.forward());
  dvec3 position = subject + 2.8 * half_height * side;
  double radius = 0.45 * half_height;
  // The air just before the subject is known to be free.
  const dvec3 start = middle.at(depth - std::min(0.6 * half_height, 0.5 * depth));
  const Line way{start, normalize(position - start)};
  const double wall = reach(way);
  if (kind != scene::Light::Kind::kSun && wall < distance(start, position) + 2 * radius) {
    position = way.at(0.7 * wall);
    radius = std::min(radius, 0.08 * wall);
  }

  const double gap = distance(position, subject);
  const double irradiance =
      role.strength * std::max(kKeyIrradiance, brightest_irradiance(file_lights, subject));
  const auto cone = static_cast<float>(glm::degrees(std::atan(half_height / gap)));
  return {.kind = kind,
          .position = position,
          .direction = (subject - position) / gap,
          .intensity = static_cast<float>(irradiance * (kind == scene::Light::Kind::kSun ? 1 : gap * gap)),
          .radius = static_cast<float>(radius),
          .width = static_cast<float>(3.4 * radius),
          .height = static_cast<float>(3.4 * radius),
          .angle = kSoftSunDegrees,
          .inner_angle = std::round(0.7F * cone),
          .outer_angle = std::ceil(1.2F * cone)};
}

scene::Light highlighting(scene::Light light, dvec3 sight, dvec3 point, dvec3 normal,
                          const std::function<double(const Line&)>& reach) {
  const dvec3 way = reflect(sight, normal);
  const double was = distance(light.position, point);
  // Clear of the facet itself, which a shading normal can mirror a ray into.
  const double start = 0.02 * was;
  const double room = start + 0.8 * reach({point + start * way, way});
  const auto scale =
      static_cast<float>(light.kind == scene::Light::Kind::kSun || room >= was ? 1 : room / was);
  light.position = point + scale * was * way;
  light.direction = -way;
  light.intensity *= sqr(scale);
  light.radius *= scale;
  light.width *= scale;
  light.height *= scale;
  return light;
}

kernels::Camera framing(kernels::Camera camera, dvec2 size, const Bounds& box) {
  constexpr double kFill = 0.8;
  const Projection view(camera, size);
  const double slope = kFill * std::tan(glm::radians<double>(camera.fov) / 2);
  const dvec3 centre = box.centre();
  // Any closer, and rounding would lose the direction from the eye to the target.
  double gap = std::max(1e-4 * length(centre), 1e-9);
  for (int i = 0; i < 8; ++i) {
    const dvec3 corner = dvec3(glm::mix(box.lo, box.hi, glm::bvec3(i & 1, i & 2, i & 4))) - centre;
    const double near = -dot(corner, view.forward());
    const double reach = std::max(std::abs(dot(corner, view.right())) * view.size().y / view.size().x,
                                  std::abs(dot(corner, view.up())));
    gap = std::max({gap, reach / slope + (camera.orthographic ? 0 : near), 1.05 * near});
  }
  camera.target = centre;
  camera.eye = centre - gap * view.forward();
  return camera;
}

double visible_aperture(const Projection& view, double depth) {
  // What is infinitely far, or at half the depth, is then blurred over this share of the picture's height.
  constexpr double kBlur = 0.04;
  return 0.5 * kBlur * view.size().y * view.pixel_size(depth);
}

}  // namespace lucida::viewer::edit
