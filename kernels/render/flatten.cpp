#include "kernels/render/flatten.h"

#include <algorithm>
#include <format>

#include <glm/matrix.hpp>

#include "kernels/core/error.h"
#include "kernels/exec/parallel.h"
#include "kernels/render/face_filter.h"

namespace lucida {
namespace {

/// An emissive mesh with more faces than this over all its uses stays shared, and is found by chance alone.
constexpr std::size_t kMaxCopiedLightFaces = 1 << 18;

/// A mesh's place in the flat arrays.
struct Copy {
  const Mesh* mesh;
  glm::dmat4 transform;
  u32 tag;
  std::size_t first_vertex;
  std::size_t first_face;
};

Affine top_rows(const glm::dmat4& m) {
  const glm::dmat4 rows = transpose(m);
  return {{rows[0], rows[1], rows[2]}};
}

bool emits(const Material& m) { return max_component(m.emission) > 0 && !m.unlit; }

Bounds world_bounds(const SceneData& scene) {
  std::vector<Bounds> meshes(scene.meshes.size());
  parallel_for(meshes.size(), [&](std::size_t i) {
    for (const vec3 p : scene.meshes[i].positions) meshes[i].grow(p);
  });
  Bounds box;
  for (const Instance& instance : scene.instances) {
    if (meshes[instance.mesh].empty()) continue;
    box.grow(swept_bounds({top_rows(instance.transform), {}, instance.motion, 0}, meshes[instance.mesh]));
  }
  for (const Sphere& sphere : scene.spheres)
    box.grow(swept_bounds({sphere.centre, sphere.radius, sphere.motion, 0}));
  return box.empty() ? Bounds{vec3(-1), vec3(1)} : box;
}

void write(const Copy& copy, FlatScene& flat) {
  const Mesh& mesh = *copy.mesh;
  const glm::dmat3 linear(copy.transform);
  const double handedness = determinant(linear) < 0 ? -1 : 1;
  // The cofactors turn normals even where a scale of zero leaves no inverse.
  const glm::dmat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]),
                             cross(linear[0], linear[1]));
  const auto unit = [](glm::dvec3 v) { return unit_or(normalize(v), vec3(0)); };
  std::vector<bool> has_normal(mesh.positions.size());
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    const vec3 normal =
        mesh.normals.empty() ? vec3(0) : unit(cofactors * glm::dvec3(mesh.normals[i]) * handedness);
    has_normal[i] = normal != vec3(0);
    flat.geometry.vertices[copy.first_vertex + i] = {copy.transform * glm::dvec4(mesh.positions[i], 1),
                                                     has_normal[i] ? pack_direction(normal) : 0};
  }
  for (std::size_t i = 0; i < mesh.tangents.size(); ++i) {
    flat.tangents[copy.first_vertex + i] = {unit(linear * glm::dvec3(mesh.tangents[i])),
                                            mesh.tangents[i].w * handedness};
  }
  const auto append = [&](const auto& from, auto& to) {
    if (!from.empty()) std::ranges::copy(from, to.begin() + copy.first_vertex);
  };
  append(mesh.uvs[0], flat.uvs[0]);
  append(mesh.uvs[1], flat.uvs[1]);
  append(mesh.colors, flat.colors);
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    uvec3 corners = mesh.triangles[i];
    if (handedness < 0) std::swap(corners.y, corners.z);
    const bool smooth = has_normal[corners.x] && has_normal[corners.y] && has_normal[corners.z];
    flat.geometry.faces[copy.first_face + i] = {corners + static_cast<u32>(copy.first_vertex),
                                                copy.tag | (smooth ? kSmoothFace : 0)};
  }
}

class Layout {
 public:
  u32 faces() const { return static_cast<u32>(faces_); }
  Copy& operator[](std::size_t i) { return copies_[i]; }
  std::size_t size() const { return copies_.size(); }

  void add(const Mesh& mesh, const glm::dmat4& transform, u32 tag) {
    copies_.push_back({&mesh, transform, tag, vertices_, faces_});
    vertices_ += mesh.positions.size();
    faces_ += mesh.triangles.size();
    if (faces_ >= kMaxFaces || vertices_ >= kNone) {
      throw Error(std::format("the scene has more than {} distinct triangles", kMaxFaces - 1));
    }
  }

  void fill(FlatScene& flat) const {
    flat.geometry.vertices.resize(vertices_);
    flat.geometry.faces.resize(faces_);
    for (const Copy& copy : copies_) {
      flat.face_flags |= copy.tag & kFaceFlags;
      if (!copy.mesh->uvs[0].empty()) flat.uvs[0].resize(vertices_);
      if (!copy.mesh->uvs[1].empty()) flat.uvs[1].resize(vertices_);
      if (!copy.mesh->tangents.empty()) flat.tangents.resize(vertices_);
      if (!copy.mesh->colors.empty()) flat.colors.resize(vertices_, vec4(1));
    }
    parallel_for(copies_.size(), [&](std::size_t i) { write(copies_[i], flat); });
  }

 private:
  std::vector<Copy> copies_;
  std::size_t vertices_ = 0;
  std::size_t faces_ = 0;
};

}  // namespace

FlatScene flatten(const SceneData& scene) {
  FlatScene flat;
  const Bounds bounds = world_bounds(scene);
  if (length(bounds.centre()) > 4 * bounds.radius()) flat.origin = bounds.centre();
  flat.bounds = {bounds.lo - flat.origin, bounds.hi - flat.origin};
  const auto transform_of = [&](const Instance& instance) {
    glm::dmat4 transform = instance.transform;
    transform[3] -= glm::dvec4(flat.origin, 0);
    return transform;
  };

  std::vector<u32> uses(scene.meshes.size());
  for (const Instance& instance : scene.instances) ++uses[instance.mesh];
  const auto placed = [&](const Instance& instance) {
    if (determinant(glm::dmat3(instance.transform)) == 0) return false;
    const std::size_t copied_faces = uses[instance.mesh] * scene.meshes[instance.mesh].triangles.size();
    const bool sampled = emits(scene.materials[instance.material]) && copied_faces <= kMaxCopiedLightFaces;
    return instance.motion != vec3(0) || (uses[instance.mesh] > 1 && !sampled);
  };

  Layout layout;
  for (const bool emitters : {true, false}) {
    for (const Instance& instance : scene.instances) {
      const Material& material = scene.materials[instance.material];
      if (placed(instance) || emits(material) != emitters) continue;
      layout.add(scene.meshes[instance.mesh], transform_of(instance),
                 instance.material | face_flags(material));
    }
    if (emitters) flat.light_faces = layout.faces();
  }
  Geometry& geometry = flat.geometry;
  geometry.world = {0, layout.faces()};

  const std::size_t first_shape = layout.size();
  std::vector<u32> shapes(scene.meshes.size(), kNone);
  for (const Instance& instance : scene.instances) {
    if (!placed(instance)) continue;
    u32& shape = shapes[instance.mesh];
    if (shape == kNone) {
      const Mesh& mesh = scene.meshes[instance.mesh];
      shape = static_cast<u32>(geometry.shapes.size());
      geometry.shapes.push_back({layout.faces(), static_cast<u32>(mesh.triangles.size())});
      layout.add(mesh, glm::dmat4(1), 0);
    }
    layout[first_shape + shape].tag |= face_flags(scene.materials[instance.material]);
    const glm::dmat4 transform = transform_of(instance);
    geometry.placements.push_back(
        {top_rows(transform), top_rows(inverse(transform)), instance.motion, shape});
    flat.placement_materials.push_back(instance.material);
  }
  for (const Sphere& sphere : scene.spheres) {
    geometry.balls.push_back({sphere.centre - flat.origin, sphere.radius, sphere.motion, sphere.material});
  }
  layout.fill(flat);
  return flat;
}

}  // namespace lucida
