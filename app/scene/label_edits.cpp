#include "app/scene/label_edits.h"

#include <filesystem>

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "app/scene/fields.h"
#include "app/scene/label_projection.h"
#include "app/scene/rest_frame.h"
#include "app/scene/surface_mesh.h"

namespace lucida::scene {
namespace {

enum class Among { kRest, kDeformed };

/// From the node's coordinates to the world, around one point. A mesh that deforms does so as the triangle
/// nearest to that. The point is in the node's coordinates, before or after the deformation.
glm::dmat4 surface_to_world(const PosedScene& posed, Id<Node> node, vec3 point, Among among) {
  if (!node || !posed.deforms(node)) return surface_transform(posed, node);
  const kernels::Mesh& mesh =
      posed.scene().meshes[std::get<MeshInstance>(posed.scene().nodes[node].content).mesh];
  const std::vector<vec3> deformed = deformed_positions(mesh, posed.deformation(node));
  const auto frame_of = [](const std::vector<vec3>& positions, uvec3 t) {
    const glm::dvec3 a = positions[t.y] - positions[t.x];
    const glm::dvec3 b = positions[t.z] - positions[t.x];
    return glm::dmat4(glm::dmat4x3(a, b, cross(a, b) / std::sqrt(length(cross(a, b))), positions[t.x]));
  };
  glm::dmat4 deformation(1);
  double nearest = kInfinity;
  for (const uvec3 t : mesh.triangles) {
    const glm::dmat4 frame = frame_of(among == Among::kRest ? mesh.positions : deformed, t);
    const glm::dvec3 offset = glm::dvec3(point) - glm::dvec3(frame[3]);
    glm::dvec2 weights = glm::max(glm::dvec2(inverse(glm::dmat3(frame)) * offset), 0.0);
    weights /= std::max(weights.x + weights.y, 1.0);
    const double away = distance(offset, glm::dmat2x3(frame) * weights);
    if (!(away < nearest)) continue;
    const glm::dmat4 step = frame_of(deformed, t) * inverse(frame_of(mesh.positions, t));
    if (!std::isnormal(determinant(step))) continue;
    nearest = away;
    deformation = step;
  }
  return posed.world(node) * deformation;
}

Label placed(Label label, const PosedScene& posed, const SurfacePoint& point, double world_width,
             vec3 ahead) {
  const vec3 scale = rest_scale(posed.scene(), point.node);
  const glm::dvec4 position(point.position, 1);
  const glm::dmat4 to_world =
      surface_to_world(posed, point.node, inverse(posed.world(point.node)) * position, Among::kDeformed);
  const glm::dmat3 axes(glm::scale(to_world, 1.0 / glm::dvec3(scale)));
  label.position = inverse(to_world) * position;
  label.normal = kernels::unit_or_zero(glm::dvec3(point.normal) * axes);

  // One face of a scan or of a coarse mesh says little about the way that the surface faces.
  const auto width = static_cast<float>(world_width / std::cbrt(std::abs(determinant(axes))));
  const Label probe{.position = label.position, .normal = label.normal, .width = 0.6F * width, .wrap = false};
  const vec3 mean = LabelProjection(*surface_mesh(posed.scene(), point.node), scale, probe, 1).mean_normal();
  if (mean != vec3(0)) label.normal = mean;

  constexpr float kLevel = 0.9F;
  const bool level = std::abs(kernels::unit_or_zero(glm::dvec3(label.normal) * inverse(axes)).y) > kLevel;
  // Square to the scene, however the camera stands.
  const vec3 squared = std::abs(ahead.x) > std::abs(ahead.z) ? vec3(ahead.x, 0, 0) : vec3(0, 0, ahead.z);
  label.up = kernels::unit_or_zero(inverse(axes) * glm::dvec3(level ? squared : vec3(0, 1, 0)));
  label.width = static_cast<float>(world_width / length(axes * glm::dvec3(label_axes(label)[0])));
  return clamped(label, label_fields());
}

}  // namespace

Id<Node> add_label(Scene& scene, const PosedScene& posed, const SurfacePoint& point,
                   const std::string& picture, float width, vec3 ahead) {
  const Id<Node> id = scene.nodes.add({.name = std::filesystem::path(picture).stem().string(),
                                       .parent = point.node,
                                       .content = placed({.picture = picture}, posed, point, width, ahead)});
  make_names_unique(scene, posed, {&id, 1});
  return id;
}

void move_label(Scene& scene, const PosedScene& posed, Id<Node> node, const SurfacePoint& point, vec3 ahead) {
  const Label was = std::get<Label>(scene.nodes[node].content);
  Label now = placed(was, posed, point, 2 * length(label_to_world(posed, node)[0]), ahead);
  if (scene.nodes[node].parent == point.node) now.width = was.width;
  Node& edited = scene.nodes.edit(node);
  edited.parent = point.node;
  edited.content = std::move(now);
}

void set_label(Scene& scene, Id<Node> node, const Label& label) {
  Label now = clamped(label, label_fields());
  if (now != std::get<Label>(scene.nodes[node].content)) scene.nodes.edit(node).content = std::move(now);
}

glm::dmat4 label_to_world(const PosedScene& posed, Id<Node> node) {
  const Id<Node> parent = posed.scene().nodes[node].parent;
  const auto& label = std::get<Label>(posed.scene().nodes[node].content);
  const vec3 scale = parent ? rest_scale(posed.scene(), parent) : vec3(1);
  const glm::mat3 axes = label_axes(label) * (label.width / 2);
  return surface_to_world(posed, parent, label.position, Among::kRest) *
         glm::dmat4(glm::dmat4x3(axes[0] / scale, axes[1] / scale, axes[2] / scale, label.position));
}

}  // namespace lucida::scene
