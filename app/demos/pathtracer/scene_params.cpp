#include "app/demos/pathtracer/scene_params.h"

#include <algorithm>
#include <format>

#include "kernels/core/error.h"

namespace lucida {
namespace {

/// From the front, a little to the right and above, as near as keeps every corner of the bounds in view. A
/// scene with its own light is usually a room or a set, and is seen straight on.
Camera framing_camera(const Bounds& bounds, float fov, float aspect, bool straight_on) {
  if (bounds.empty()) return {};
  const vec3 extent = bounds.extent();
  const bool flat = extent.z < 0.2F * std::min(extent.x, extent.y);
  const vec3 back = straight_on || flat ? vec3(0, 0, 1) : normalize(vec3(0.4F, 0.35F, 1));
  const vec3 right = normalize(cross(vec3(0, 1, 0), back));
  const vec3 up = cross(back, right);
  const float slope = std::tan(fov * kPi / 360) * 0.94F;
  float distance = 0;
  for (int i = 0; i < 8; ++i) {
    const vec3 corner = extent * (vec3(i & 1, i >> 1 & 1, i >> 2) - 0.5F);
    const float reach = std::max(std::abs(dot(corner, right)) / aspect, std::abs(dot(corner, up)));
    distance = std::max(distance, dot(corner, back) + reach / slope);
  }
  return {
      .eye = bounds.centre() + back * (distance > 0 ? distance : 1), .target = bounds.centre(), .fov = fov};
}

float mean_emission(const Scene& scene, const Material& material) {
  const float factor = max_component(material.emission);
  if (factor <= 0 || !material.has_map(kEmissionMap)) return factor;
  const Image8& image = scene.images[scene.textures[material.maps[kEmissionMap]].image];
  double sum = 0;
  for (const Rgba8 pixel : image.pixels) sum += std::max({pixel.r, pixel.g, pixel.b}) / 255.0;
  return factor * static_cast<float>(sum / static_cast<double>(image.pixels.size()));
}

float surface_area(const Mesh& mesh, const glm::mat4& transform) {
  double sum = 0;
  for (const uvec3 triangle : mesh.triangles) {
    const auto edge = [&](u32 end) {
      return vec3(transform * vec4(mesh.positions[end] - mesh.positions[triangle.x], 0));
    };
    sum += length(cross(edge(triangle.y), edge(triangle.z))) / 2;
  }
  return static_cast<float>(sum);
}

/// An emitter is a lamp if it is brighter than white, or plain and large. Others are labels, screens or
/// indicators, which their author expects to see in a lit room. Punctual lights do not show in mirrors or
/// through glass, so those would be black without surroundings.
bool lights_itself(const Scene& scene, const Bounds& bounds) {
  std::vector<bool> used(scene.materials.size());
  double glow = 0;
  for (const Instance& instance : scene.instances) {
    used[instance.material] = true;
    const Material& material = scene.materials[instance.material];
    if (max_component(material.emission) <= 0 || material.has_map(kEmissionMap)) continue;
    glow += max_component(material.emission) * surface_area(scene.meshes[instance.mesh], instance.transform);
  }
  if (glow > 0.02 * 4 * kPi * sqr(bounds.radius())) return true;
  for (const Sphere& sphere : scene.spheres) used[sphere.material] = true;
  bool shows_surroundings = false;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    const Material& material = scene.materials[i];
    if (mean_emission(scene, material) > 1) return true;
    shows_surroundings |= material.metallic > 0 || material.transmission > 0;
  }
  return !scene.lights.empty() && !shows_surroundings;
}

}  // namespace

LoadOptions load_options(const Params& params) {
  return {params.get_text("scene.variant"), params.get_text("scene.animation"),
          params.get_double("scene.time")};
}

void apply_scene_defaults(const Scene& scene, float aspect, Params& params) {
  params.clear_file_values();
  const Bounds bounds = scene_bounds(scene);
  const bool lit = lights_itself(scene, bounds);
  params.set_from_file("env.source", !scene.environment.empty() ? scene.environment
                                     : lit                      ? "none"
                                                                : "studio");

  const std::int64_t index = params.get_int("scene.camera");
  const bool in_file = index >= 0 && index < std::ssize(scene.cameras);
  if (index > 0 && !in_file) {
    throw UsageError(
        std::format("scene.camera is {}, but {} has {} cameras", index, scene.source, scene.cameras.size()));
  }
  Camera camera = in_file ? scene.cameras[index].camera
                          : framing_camera(bounds, params.get_float("camera.fov"), aspect, lit);
  if (params.is_set("camera.eye") || params.is_set("camera.target")) {
    camera = {.eye = camera.eye, .target = camera.target, .fov = camera.fov};  // the user's view is upright
  }
  const auto set_number = [&params](std::string_view key, double value) {
    params.set_from_file(key, std::clamp(value, params.spec(key).min, params.spec(key).max));
  };
  params.set_from_file("camera.eye", camera.eye);
  params.set_from_file("camera.target", camera.target);
  params.set_from_file("camera.up", camera.up);
  params.set_from_file("camera.orthographic", camera.orthographic);
  set_number("camera.fov", camera.fov);
  set_number("camera.aperture", camera.aperture);
  set_number("camera.focus_distance", camera.focus_distance);
  set_number("camera.shutter", camera.shutter);
  if (!bounds.empty()) set_number("ground.height", bounds.lo.y);

  if (!scene.environment.empty()) return;
  // A room gets little of the light outside it, and punctual lights come in any brightness.
  const bool indoors = in_file && clamp(camera.eye, bounds.lo, bounds.hi) == camera.eye;
  params.set_from_file("view.auto_exposure", (indoors && !lit) || !scene.lights.empty());
  // PBR Neutral keeps a model's colours under even light, but crushes the shadows of a room.
  if (indoors || lit) params.set_from_file("view.tone_map", std::string("agx"));
}

Camera camera_from(const Params& params) {
  return {.eye = params.get_vec3("camera.eye"),
          .target = params.get_vec3("camera.target"),
          .up = params.get_vec3("camera.up"),
          .fov = params.get_float("camera.fov"),
          .orthographic = params.get_bool("camera.orthographic"),
          .aperture = params.get_float("camera.aperture"),
          .focus_distance = params.get_float("camera.focus_distance"),
          .shutter = params.get_float("camera.shutter")};
}

}  // namespace lucida
