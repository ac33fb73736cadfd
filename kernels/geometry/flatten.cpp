#include "kernels/geometry/flatten.h"

#include <algorithm>

#include <glm/matrix.hpp>

#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/exec/parallel.h"
#include "kernels/geometry/face_filter.h"

namespace lucida {
namespace {

/// A mesh's place in the flat arrays.
struct Copy {
  const Mesh* mesh;
  glm::dmat4 transform;
  u32 tag;
  std::size_t first_vertex;
  std::size_t first_face;
};

void write(const Copy& copy, FlatScene& flat) {
  const Mesh& mesh = *copy.mesh;
  const glm::dmat3 linear(copy.transform);
  const bool mirrored = determinant(linear) < 0;
  const glm::dmat3 normal_matrix = transpose(inverse(linear));
  const auto unit = [](glm::dvec3 v) { return unit_or(normalize(v), vec3(0)); };
  std::vector<u8> has_normal(mesh.positions.size());
  parallel_for(mesh.positions.size(), [&](std::size_t i) {
    const std::size_t to = copy.first_vertex + i;
    const vec3 normal = mesh.normals.empty() ? vec3(0) : unit(normal_matrix * glm::dvec3(mesh.normals[i]));
    has_normal[i] = normal != vec3(0) ? 1 : 0;
    flat.geometry.vertices[to] = {copy.transform * glm::dvec4(mesh.positions[i], 1),
                                  has_normal[i] != 0 ? pack_direction(normal) : 0};
    if (!mesh.tangents.empty()) {
      const vec4 tangent = mesh.tangents[i];
      flat.tangents[to] = {unit(linear * glm::dvec3(tangent)), mirrored ? -tangent.w : tangent.w};
    }
    if (!mesh.uvs[0].empty()) flat.uvs[0][to] = mesh.uvs[0][i];
    if (!mesh.uvs[1].empty()) flat.uvs[1][to] = mesh.uvs[1][i];
    if (!mesh.colors.empty()) flat.colors[to] = mesh.colors[i];
  });
  parallel_for(mesh.triangles.size(), [&](std::size_t i) {
    uvec3 corners = mesh.triangles[i];
    if (mirrored) std::swap(corners.y, corners.z);
    const bool smooth = (has_normal[corners.x] & has_normal[corners.y] & has_normal[corners.z]) != 0;
    flat.geometry.faces[copy.first_face + i] = {corners + static_cast<u32>(copy.first_vertex),
                                                copy.tag | (smooth ? kSmoothFace : 0)};
  });
}

class Layout {
 public:
  explicit Layout(FlatScene& flat) : flat_(flat) {}

  u32 faces() const { return static_cast<u32>(faces_); }

  /// Returns its shape.
  u32 add(const Mesh& mesh, const glm::dmat4& transform, u32 tag) {
    copies_.push_back({&mesh, transform, tag, vertices_, faces_});
    flat_.geometry.shapes.push_back({faces(), static_cast<u32>(mesh.triangles.size())});
    flat_.tags.push_back(tag);
    vertices_ += mesh.positions.size();
    faces_ += mesh.triangles.size();
    if (faces_ >= kMaxFaces || vertices_ >= kNone) {
      throw Error(formatted("the scene has more than {} distinct triangles", kMaxFaces - 1));
    }
    return static_cast<u32>(copies_.size() - 1);
  }

  void fill() const {
    flat_.geometry.vertices.resize(vertices_);
    flat_.geometry.faces.resize(faces_);
    for (const Copy& copy : copies_) {
      if (!copy.mesh->uvs[0].empty()) flat_.uvs[0].resize(vertices_);
      if (!copy.mesh->uvs[1].empty()) flat_.uvs[1].resize(vertices_);
      if (!copy.mesh->tangents.empty()) flat_.tangents.resize(vertices_);
      if (!copy.mesh->colors.empty()) flat_.colors.resize(vertices_, vec4(1));
    }
    parallel_for(copies_.size(), [&](std::size_t i) { write(copies_[i], flat_); });
  }

 private:
  FlatScene& flat_;
  std::vector<Copy> copies_;
  std::size_t vertices_ = 0;
  std::size_t faces_ = 0;
};

/// An edit has to undo a baked transform, which rounding would spoil if it squashed the mesh almost flat.
bool reversible(const glm::dmat3& linear) {
  const double size = std::max({length(linear[0]), length(linear[1]), length(linear[2])});
  return std::abs(determinant(linear)) > 1e-8 * size * size * size;
}

}  // namespace

Affine top_rows(const glm::dmat4& m) {
  const glm::dmat4 rows = transpose(m);
  return {{rows[0], rows[1], rows[2]}};
}

glm::dmat4 FlatScene::transform(const SceneInstance& instance) const {
  glm::dmat4 shifted = instance.transform;
  shifted[3] -= glm::dvec4(origin, 0);
  return shifted;
}

Bounds FlatScene::bounds(const Arrangement& arrangement) const {
  Bounds box;
  for (const SceneInstance& instance : arrangement.instances) {
    if (instance.hidden || mesh_bounds[instance.mesh].empty()) continue;
    box.grow(
        swept_bounds({top_rows(instance.transform), {}, instance.motion, 0}, mesh_bounds[instance.mesh]));
  }
  for (const SceneSphere& sphere : arrangement.spheres) {
    if (!sphere.hidden) box.grow(swept_bounds({sphere.centre, sphere.radius, sphere.motion, 0}));
  }
  return box.empty() ? Bounds{origin - 1.0F, origin + 1.0F} : box;
}

FlatScene flatten(const SceneData& scene) {
  FlatScene flat;
  flat.mesh_bounds.resize(scene.meshes.size());
  parallel_for(scene.meshes.size(), [&](std::size_t i) {
    Bounds box;
    for (const vec3 p : scene.meshes[i].positions) box.grow(p);
    flat.mesh_bounds[i] = box;
  });
  const Bounds bounds = flat.bounds(scene);
  if (length(bounds.centre()) > 4 * bounds.radius()) flat.origin = bounds.centre();

  std::vector<u32> uses(scene.meshes.size());
  for (const SceneInstance& instance : scene.instances) ++uses[instance.mesh];
  std::vector<u32> mesh_shapes(scene.meshes.size(), kNone);
  Layout layout(flat);
  for (const SceneInstance& instance : scene.instances) {
    if (uses[instance.mesh] > 1 || instance.motion != vec3(0) || !reversible(glm::dmat3(instance.transform)))
      continue;
    mesh_shapes[instance.mesh] =
        layout.add(scene.meshes[instance.mesh], flat.transform(instance),
                   instance.material | face_flags(scene.materials[instance.material]));
    ++flat.baked_shapes;
  }
  flat.geometry.world = {0, layout.faces()};
  for (const SceneInstance& instance : scene.instances) {
    u32& shape = mesh_shapes[instance.mesh];
    if (shape == kNone) shape = layout.add(scene.meshes[instance.mesh], glm::dmat4(1), 0);
    flat.shapes.push_back(shape);
  }
  layout.fill();
  return flat;
}

}  // namespace lucida
