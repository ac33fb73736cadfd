#include "app/render/device_labels.h"

#include <algorithm>

#include "app/scene/label_edits.h"
#include "app/scene/pictures.h"
#include "app/scene/rest_frame.h"

namespace lucida::render {
namespace {

/// Clear of the rounding of the surface's coordinates, its own and the world's, yet too little to see. It
/// grows in steps with the distance from the origin, so that moving the surface seldom changes it.
float least_lift(const Bounds& bounds, vec3 scale, const glm::mat4& world) {
  constexpr float kOfSize = 3e-6F;
  constexpr float kOfPlace = 1e-6F;
  const float size = max_component(abs(scale) * bounds.extent());
  const float to_rest = std::abs(scale.x) / length(vec3(world[0]));
  const float place =
      std::max(length(scale * bounds.centre()), to_rest * length(vec3(world * vec4(bounds.centre(), 1))));
  return std::max(kOfSize * size, std::exp2(std::ceil(std::log2(kOfPlace * place))));
}

}  // namespace

void DeviceLabels::update(const scene::PosedScene& posed, std::vector<Id<scene::Node>>& changed,
                          DeviceMaterials& materials) {
  for (const Id<scene::Node> id : changed) {
    const scene::Node* node = posed.scene().nodes.find(id);
    if (node != nullptr && is_label(*node)) {
      labels_.try_emplace(id);
    } else if (labels_.erase(id) > 0) {
      materials.set_own(id, {});
    }
  }
  std::erase_if(changed, [this](Id<scene::Node> id) { return labels_.contains(id); });
  for (const auto& [id, made] : labels_) changed.push_back(id);
}

std::optional<DeviceLabels::Object> DeviceLabels::object(const scene::PosedScene& posed, Id<scene::Node> id,
                                                         float swelling, MappedMeshes& meshes,
                                                         DeviceMaterials& materials) {
  const scene::Scene& scene = posed.scene();
  const Id<scene::Node> parent = scene.nodes[id].parent;
  const auto& label = std::get<scene::Label>(scene.nodes[id].content);
  const std::shared_ptr<const TextureImage> picture = find_picture(scene, label.picture);
  if (!picture || !parent || !material_of(scene.nodes[parent])) return std::nullopt;

  Made& made = labels_.at(id);
  Decal decal{meshes.surface(scene, parent),
              rest_scale(scene, parent),
              {.position = label.position,
               .normal = label.normal,
               .up = label.up,
               .width = label.width,
               .angle = label.angle,
               .wrap = label.wrap},
              static_cast<float>(picture->size().x) / static_cast<float>(picture->size().y)};
  if (decal.surface != made.decal.surface) {
    made.bounds = {};
    for (const vec3 position : decal.surface->positions) made.bounds.grow(position);
  }
  // A younger label lies over an older one.
  const auto older = std::ranges::count_if(
      posed.children(parent), [&](Id<scene::Node> other) { return other < id && labels_.contains(other); });
  const float gap = least_lift(made.bounds, decal.scale, posed.world(parent)) * static_cast<float>(older + 1);
  decal.lift = gap + 1.5F * swelling * max_component(abs(decal.scale));
  if (!std::isnormal(decal.lift)) return std::nullopt;
  if (decal != made.decal) {
    made.mesh = std::make_shared<const kernels::Mesh>(decal.mesh());
    made.decal = std::move(decal);
  }
  if (made.mesh->triangles.empty()) return std::nullopt;
  return Object{made.mesh, materials.set_label(id, label, picture, gap)};
}

}  // namespace lucida::render
