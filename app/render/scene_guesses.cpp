#include "app/render/scene_guesses.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace lucida::render {
namespace {

float mean_emission(const scene::Scene& scene, const kernels::Material& material) {
  const float factor = max_component(material.emission);
  if (factor <= 0 || !material.has_map(kernels::kEmissionMap)) return factor;
  const TextureImage& image = scene.images[{scene.textures[{material.maps[kernels::kEmissionMap]}].image}];
  double sum = 0;
  image.for_each_value([&sum](vec4 value) { sum += std::max(max_component(vec3(value)), 0.0F); });
  return factor * static_cast<float>(sum / static_cast<double>(pixel_count(image.size())));
}

float surface_area(const scene::PosedScene& posed, Id<scene::Node> node, const kernels::Mesh& mesh) {
  const std::vector<vec3> deformed =
      posed.deforms(node) ? deformed_positions(mesh, posed.deformation(node)) : std::vector<vec3>();
  const std::vector<vec3>& positions = deformed.empty() ? mesh.positions : deformed;
  const glm::mat4 transform(posed.world(node));
  double sum = 0;
  for (const uvec3 triangle : mesh.triangles) {
    const auto edge = [&](u32 end) {
      return vec3(transform * vec4(positions[end] - positions[triangle.x], 0));
    };
    sum += length(cross(edge(triangle.y), edge(triangle.z))) / 2;
  }
  return static_cast<float>(sum);
}

}  // namespace

kernels::Camera framing_camera(const Bounds& bounds, float fov, float aspect, bool straight_on) {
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

bool has_lights(const scene::PosedScene& posed) {
  return std::ranges::any_of(posed.lights(),
                             [&posed](Id<scene::Node> light) { return posed.visible(light); });
}

bool lights_itself(const scene::PosedScene& posed) {
  const scene::Scene& scene = posed.scene();
  std::vector<bool> used(scene.materials.end_index());
  double glow = 0;
  scene.nodes.for_each([&](Id<scene::Node> id, const scene::Node& node) {
    const Id<scene::NamedMaterial> worn = material_of(node);
    if (!worn || !posed.visible(id)) return;
    used[worn.index] = true;
    const kernels::Material& material = scene.materials[worn].material;
    const auto* instance = std::get_if<scene::MeshInstance>(&node.content);
    if (instance == nullptr || max_component(material.emission) <= 0 ||
        material.has_map(kernels::kEmissionMap))
      return;
    glow += max_component(material.emission) * surface_area(posed, id, scene.meshes[instance->mesh]);
  });
  if (glow > 0.02 * 4 * kPi * sqr(posed.bounds().radius())) return true;
  bool shows_surroundings = false;
  for (u32 i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    const kernels::Material& material = scene.materials[{i}].material;
    if (mean_emission(scene, material) > 1) return true;
    shows_surroundings |= material.metallic > 0 || material.transmission > 0;
  }
  return has_lights(posed) && !shows_surroundings;
}

}  // namespace lucida::render
