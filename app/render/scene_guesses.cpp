#include "app/render/scene_guesses.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace lucida {
namespace {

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

}  // namespace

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

bool lights_itself(const Scene& scene, const Bounds& bounds) {
  std::vector<bool> used(scene.materials.size());
  double glow = 0;
  for (const SceneInstance& instance : scene.instances) {
    used[instance.material] = true;
    const Material& material = scene.materials[instance.material];
    if (max_component(material.emission) <= 0 || material.has_map(kEmissionMap)) continue;
    glow += max_component(material.emission) * surface_area(scene.meshes[instance.mesh], instance.transform);
  }
  if (glow > 0.02 * 4 * kPi * sqr(bounds.radius())) return true;
  for (const SceneSphere& sphere : scene.spheres) used[sphere.material] = true;
  bool shows_surroundings = false;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    const Material& material = scene.materials[i];
    if (mean_emission(scene, material) > 1) return true;
    shows_surroundings |= material.metallic > 0 || material.transmission > 0;
  }
  return !scene.lights.empty() && !shows_surroundings;
}

}  // namespace lucida
