#include "app/render/scene_layers.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

namespace lucida::render {
namespace {

/// A label is part of the surface that it lies on.
Id<scene::Node> bearer_of(const scene::Scene& scene, Id<scene::Node> id) {
  const scene::Node& node = scene.nodes[id];
  return std::holds_alternative<scene::Label>(node.content) && node.parent ? node.parent : id;
}

/// By node, and never empty.
std::vector<kernels::SurfaceIds> surface_ids(const scene::PosedScene& posed) {
  const scene::Scene& scene = posed.scene();
  std::vector<kernels::SurfaceIds> ids(scene.nodes.end_index() + 1);
  for (const Id<scene::Node> top : posed.children({})) {
    const int instance = node_id(posed, top);
    for (const Id<scene::Node> id : posed.subtree(top)) {
      const Id<scene::Node> bearer = bearer_of(scene, id);
      const Id<scene::NamedMaterial> material = material_of(scene.nodes[bearer]);
      ids[id.index] = {layer_id(bearer.index), instance, material ? layer_id(material.index) : 0};
    }
  }
  return ids;
}

/// To the scene. A light has a place of its own in its node.
glm::dmat4 placement(const scene::PosedScene& posed, Id<scene::Node> id) {
  const auto* light = std::get_if<scene::Light>(&posed.scene().nodes[id].content);
  return light != nullptr ? translate(posed.absolute(id), light->position) : posed.absolute(id);
}

/// The node's mesh at the other moment, if that has the same faces and may have another shape.
const kernels::Mesh* other_shape(const scene::PosedScene& now, const scene::PosedScene& other,
                                 Id<scene::Node> id) {
  const auto mesh_in = [id](const scene::Scene& scene) {
    const auto* instance = std::get_if<scene::MeshInstance>(&scene.nodes[id].content);
    return instance != nullptr ? &scene.meshes[instance->mesh] : nullptr;
  };
  const kernels::Mesh* here = mesh_in(now.scene());
  const kernels::Mesh* there = mesh_in(other.scene());
  if (here == nullptr || there == nullptr) return nullptr;
  if (here == there) return now.deforms(id) || other.deforms(id) ? there : nullptr;
  return here->triangles == there->triangles ? there : nullptr;
}

struct Motions {
  std::vector<kernels::ObjectMotion> by_node;
  std::vector<vec3> corners;
};

Motions motions_to(const scene::PosedScene& other, const DeviceScene& scene) {
  const scene::PosedScene& now = scene.posed();
  const glm::dmat4 to_view = translate(glm::dmat4(1), -now.scene().origin - glm::dvec3(scene.view().origin));
  Motions motions;
  motions.by_node.resize(now.scene().nodes.end_index(), {kernels::top_rows(glm::dmat4(1))});
  now.scene().nodes.for_each([&](Id<scene::Node> id, const scene::Node& /*node*/) {
    const Id<scene::Node> bearer = bearer_of(now.scene(), id);
    if (!now.visible(id) || other.scene().nodes.find(bearer) == nullptr) return;
    kernels::ObjectMotion& motion = motions.by_node[id.index];
    const glm::dmat4 here = to_view * placement(now, bearer);
    const glm::dmat4 there = to_view * placement(other, bearer);
    if (here != there && std::isnormal(determinant(here)))
      motion.to_other = kernels::top_rows(there * inverse(here));

    const kernels::Mesh* mesh = bearer == id ? other_shape(now, other, id) : nullptr;
    const std::optional<kernels::StoredObject> stored = mesh != nullptr ? scene.stored(id) : std::nullopt;
    if (!stored || stored->faces.count != mesh->triangles.size()) return;
    motion.first_corner = static_cast<u32>(motions.corners.size());
    motion.first_face = stored->faces.first;
    std::vector<vec3> positions = deformed_positions(*mesh, other.deformation(id));
    for (vec3& position : positions) position = there * glm::dvec4(position, 1);
    // Only baking a mirrored mesh would reorder the corners, and no mesh that changes its shape is both.
    for (const uvec3 face : mesh->triangles) {
      for (const u32 corner : {face.x, face.y, face.z}) motions.corners.push_back(positions[corner]);
    }
  });
  return motions;
}

}  // namespace

void trace_scene_layers(kernels::SurfaceLayers& pass, const DeviceScene& scene,
                        const kernels::RenderView& view, const kernels::Camera& camera,
                        const LayerRequest& request) {
  std::vector<u32> panels;
  for (const Id<scene::Node> node : scene.panel_nodes()) panels.push_back(node.index);
  const std::vector<kernels::SurfaceIds> ids =
      request.layers.has_ids() ? surface_ids(scene.posed()) : std::vector<kernels::SurfaceIds>();
  const bool flows = request.layers.flow != nullptr;
  const Motions motions = flows ? motions_to(*request.other, scene) : Motions();
  const vec3 origin = scene.view().origin;
  pass.trace(view, scene.accelerator(), scene.ids(),
             {.layers = request.layers,
              .origin = scene.posed().scene().origin + glm::dvec3(origin),
              .forward = normalize(camera.target - camera.eye),
              .ids = ids,
              .panels = panels,
              .other_lens = flows ? kernels::Lens(request.other_camera, view.lens.size(), origin) : view.lens,
              .motions = motions.by_node,
              .corners = motions.corners});
}

}  // namespace lucida::render
