#include "app/render/device_scene.h"

#include <algorithm>

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "app/scene/properties.h"
#include "app/scene/surface_mesh.h"
#include "kernels/geometry/face_filter.h"
#include "kernels/post/white_balance.h"

namespace lucida::render {
namespace {

/// Joints that mirror a mesh would turn it inside out, which an instance's transform does not. So the
/// mirroring goes there.
void move_mirroring_to_instance(kernels::Deformation& deformation, glm::mat4& transform) {
  const auto mirrors = [](const glm::mat4& joint) { return determinant(glm::mat3(joint)) < 0; };
  if (2 * std::ranges::count_if(deformation.joints, mirrors) <= std::ssize(deformation.joints)) return;
  glm::mat4 mirror(1);
  mirror[0].x = -1;
  for (glm::mat4& joint : deformation.joints) joint = mirror * joint;
  transform *= mirror;
}

/// Baking would stretch the normals before they are interpolated, and an instance does so after. A stretch
/// that was edited in must look the same once the project is opened again.
bool is_stretched(const scene::Scene& scene, Id<scene::Node> id) {
  for (; id; id = scene.nodes[id].parent) {
    if (const vec3 scale = scene.nodes[id].pose.scale; scale != vec3(scale.x)) return true;
  }
  return false;
}

kernels::AnalyticLight analytic_light(const scene::Light& light, vec3 intensity) {
  using enum scene::Light::Kind;
  using Kind = kernels::AnalyticLight::Kind;
  kernels::AnalyticLight made{.position = light.position,
                              .direction = light.direction,
                              .intensity = intensity,
                              .seen_by_camera = light.camera_visible};
  if (light.is_panel()) {
    made.kind = light.kind == kDisc ? Kind::kDisc : Kind::kRectangle;
    made.cos_outer = glm::max(std::cos(glm::radians(light.spread / 2)), 0.0F);
    made.tangent = light.width_axis();
    made.half_extent = light.half_extent();
    made.size = (light.kind == kDisc ? kPi : 4) * made.half_extent.x * made.half_extent.y;
  } else if (light.kind == kSun) {
    // Floats cannot tell the directions in a smaller one apart.
    constexpr float kLeastDegrees = 0.01F;
    made.kind = Kind::kDirectional;
    made.size = light.angle < kLeastDegrees ? 0 : 4 * kPi * sqr(std::sin(glm::radians(light.angle / 4)));
  } else {
    made.kind = light.kind == kSpot ? Kind::kSpot : Kind::kPoint;
    made.cos_inner = std::cos(glm::radians(glm::min(light.inner_angle, light.outer_angle)));
    made.cos_outer = std::cos(glm::radians(light.outer_angle));
    made.range = light.range > 0 ? light.range : kInfinity;
  }
  return made;
}

}  // namespace

void DeviceScene::sync(const scene::Scene& source, const scene::Time& time, kernels::Origin origin) {
  const bool same_scene = std::exchange(synced_, true) && source == source_;
  if (same_scene && time == posed_.time() && !rescaled_) return;
  source_ = source;
  const bool same_exposure = same_scene && origin == kernels::Origin::kKeep;
  const scene::Scene scene = same_exposure ? posed_.scene() : with_materials_at(source, time);
  const DeviceMaterials::Changes materials = materials_.sync(posed_.scene(), scene);
  const Table<scene::NamedMaterial> earlier = posed_.scene().materials;
  const bool new_pictures = scene.pictures != posed_.scene().pictures;
  note_reshaped_meshes(scene);
  std::vector<Id<scene::Node>> changed = posed_.update(scene, time);
  if (materials.kinds) {
    scene.nodes.for_each([&](Id<scene::Node> id, const scene::Node& node) {
      const Id<scene::NamedMaterial> material = material_of(node);
      const scene::NamedMaterial* named = scene.materials.find(material);
      if (material && (named != earlier.find(material) || (new_pictures && named->changes)))
        changed.push_back(id);
    });
  }
  for (const Id<scene::Node> id : changed) solids_.update(posed_, id);
  if (!same_scene || origin == kernels::Origin::kFollow)
    std::ranges::copy(solids_.arrange(), std::back_inserter(changed));
  labels_.update(posed_, changed, materials_);
  if (std::exchange(rescaled_, false)) std::ranges::copy(posed_.lights(), std::back_inserter(changed));
  for (const Id<scene::Node> id : changed) sync_node(id);
  if (materials.emission) lights_.invalidate();
  if (geometry_.commit(origin) || materials.textures) lights_.forget_colors();
  if (!same_scene) meshes_.forget_unused();

  kernels::GeometryLayout& layout = geometry_.layout();
  const Bounds bounds = geometry_.bounds();
  view_ = {.scene = layout.view(),
           .lights = lights_.update(layout, materials_),
           .origin = layout.origin(),
           .face_flags =
               geometry_.face_flags() & (lights_.has_punctual() ? kernels::kFaceFlags : ~kernels::kClearFace),
           .moving = geometry_.has_moving_spheres()};
  view_.scene.centre = Bounds{bounds.lo - view_.origin, bounds.hi - view_.origin}.centre();
  view_.scene.radius = bounds.radius();
  materials_.upload(view_);
  locate_objects();
}

void DeviceScene::note_reshaped_meshes(const scene::Scene& scene) {
  const scene::Scene& earlier = posed_.scene();
  // A model that was read again has new nodes too, and is better baked.
  const bool same_models = scene.file_nodes == earlier.file_nodes;
  scene.meshes.for_each_change(earlier.meshes,
                               [&](Id<kernels::Mesh> id, const kernels::Mesh* was, const kernels::Mesh* now) {
                                 const bool reshaped = same_models && was != nullptr && now != nullptr;
                                 reshaped ? void(reshaped_.insert(id)) : void(reshaped_.erase(id));
                               });
}

bool DeviceScene::deforms(Id<scene::Node> id) const {
  const auto* instance = std::get_if<scene::MeshInstance>(&posed_.scene().nodes[id].content);
  return posed_.deforms(id) || (instance != nullptr && reshaped_.contains(instance->mesh));
}

void DeviceScene::locate_objects() {
  const vec3 origin = view_.origin;
  roles_.locate(geometry_.object_bounds(), geometry_.bounds(), origin);
  view_.casters = {roles_.casters().data(), roles_.casters().size()};
  view_.subject = {roles_.subject().centre(), roles_.subject().radius()};
  vessels_.clear();
  for (const auto& [id, solid] : solids_.all()) {
    if (solid.hold.empty()) continue;
    vessels_.push_back({{solid.hold.lo - origin, solid.hold.hi - origin},
                        materials_.index_of(material_of(posed_.scene().nodes[id]), solid.embedding)});
  }
  view_.vessels = {vessels_.data(), vessels_.size()};
}

void DeviceScene::sync_node(Id<scene::Node> id) {
  lights_.erase(id);
  const scene::Node* node = posed_.scene().nodes.find(id);
  roles_.set(id.index, ObjectRoles::Role::kPlain);
  if (node == nullptr || !posed_.visible(id)) return geometry_.set(id.index, {});
  if (std::holds_alternative<scene::Light>(node->content)) return geometry_.set(id.index, light_object(id));
  if (std::holds_alternative<scene::Label>(node->content)) return geometry_.set(id.index, label_object(id));
  const Id<scene::NamedMaterial> named = material_of(*node);
  if (!named) return geometry_.set(id.index, {});

  const Solids::Solid* solid = solids_.find(id);
  const u32 material = materials_.index_of(named, solid == nullptr ? Embedding{} : solid->embedding);
  const float swelling = solid == nullptr ? 0 : solid->swelling();
  const MeshMapping& mapping = materials_.mapping(named);
  if (const auto* sphere = std::get_if<scene::SphereInstance>(&node->content);
      sphere != nullptr && !mapping.boxed) {
    const glm::mat4 world = posed_.world(id);
    geometry_.set(id.index, kernels::Sphere{world[3], (sphere->radius + swelling) * length(vec3(world[0])),
                                            sphere->motion, material});
  } else {
    const auto mesh =
        swelling > 0 && solid->mesh ? solids_.swollen_mesh(*solid) : meshes_.surface(posed_.scene(), id);
    geometry_.set(id.index, mesh_object(id, meshes_.of(posed_.scene(), id, mesh, mapping), material));
  }
  const kernels::Material& m = materials_[material];
  if (emits(m)) lights_.set_emitter(id, material, deforms(id));
  if (casts_caustics(m)) {
    roles_.set(id.index, ObjectRoles::Role::kCaster);
  } else if (emits(m) && !m.has_map(kernels::kEmissionMap)) {
    roles_.set(id.index, ObjectRoles::Role::kLamp);
  }
}

kernels::MeshObject DeviceScene::mesh_object(Id<scene::Node> id, std::shared_ptr<const kernels::Mesh> mesh,
                                             u32 material) const {
  kernels::MeshObject object{std::move(mesh), surface_transform(posed_, id), material,
                             face_flags(materials_[material]),
                             posed_.moving(id) || is_stretched(posed_.scene(), id)};
  if (deforms(id)) {
    kernels::Deformation deformation = posed_.deformation(id);
    move_mirroring_to_instance(deformation, object.transform);
    object.deformation = std::make_shared<const kernels::Deformation>(std::move(deformation));
  }
  return object;
}

kernels::Object DeviceScene::label_object(Id<scene::Node> id) {
  const Id<scene::Node> parent = posed_.scene().nodes[id].parent;
  const Solids::Solid* solid = solids_.find(parent);
  const std::optional<DeviceLabels::Object> decal =
      labels_.object(posed_, id, solid == nullptr ? 0 : solid->swelling(), meshes_, materials_);
  if (!decal) return {};
  return mesh_object(parent, decal->mesh, decal->material);
}

/// Only a soft light has one.
kernels::Object DeviceScene::light_object(Id<scene::Node> id) {
  const scene::Light light = world_light(posed_, id);
  const vec3 intensity = light.color * kernels::light_color(light.temperature) * light.intensity *
                         (posed_.scene().nodes[id].model ? file_lights_ : 1);
  if (intensity == vec3(0)) return {};
  if (light.kind != scene::Light::Kind::kSoft) {
    if (is_finite(vec3(light.position))) lights_.set_analytic(id, analytic_light(light, intensity));
    return {};
  }
  // From every side a sphere is a disc of this area.
  const u32 material = materials_.set_own(
      id, {.base_color = vec3(0), .emission = intensity / (kPi * sqr(light.radius)), .double_sided = false});
  lights_.set_emitter(id, material, false);
  roles_.set(id.index, ObjectRoles::Role::kLamp);
  return kernels::Sphere{light.position, light.radius, vec3(0), material};
}

}  // namespace lucida::render
