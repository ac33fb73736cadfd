#include "app/io/prepare/finish.h"

#include <algorithm>
#include <numeric>

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "app/base/wording.h"
#include "app/io/prepare/cameras.h"
#include "app/io/prepare/mesh_ops.h"
#include "kernels/core/error.h"
#include "kernels/exec/parallel.h"

namespace lucida {
namespace {

/// Returns how many triangles it removed.
std::size_t drop_nonfinite_triangles(Mesh& mesh) {
  if (std::ranges::all_of(mesh.positions, [](vec3 p) { return is_finite(p); })) return 0;
  return std::erase_if(mesh.triangles, [&p = mesh.positions](uvec3 triangle) {
    return !is_finite(p[triangle.x]) || !is_finite(p[triangle.y]) || !is_finite(p[triangle.z]);
  });
}

void repair_normals(Mesh& mesh) {
  bool broken = false;
  for (vec3& normal : mesh.normals) {
    normal = unit_or_zero(normal);
    broken = broken || normal == vec3(0);
  }
  if (!broken) return;
  if (std::ranges::all_of(mesh.normals, [](vec3 normal) { return normal == vec3(0); })) {
    mesh.normals.clear();
    return;
  }
  std::vector<vec3> faces(mesh.normals.size(), vec3(0));
  for (const uvec3 triangle : mesh.triangles) {
    for (int c = 0; c < 3; ++c) faces[triangle[c]] += face_normal(mesh, triangle);
  }
  for (std::size_t i = 0; i < faces.size(); ++i) {
    if (mesh.normals[i] == vec3(0))
      mesh.normals[i] = faces[i] == vec3(0) ? vec3(0, 1, 0) : unit_or_zero(faces[i]);
  }
}

void repair_attributes(Mesh& mesh) {
  repair_normals(mesh);
  if (mesh.normals.empty()) mesh.tangents.clear();
  for (std::size_t i = 0; i < mesh.tangents.size(); ++i) {
    vec3 tangent = unit_or_zero(vec3(mesh.tangents[i]));
    if (length_squared(cross(tangent, mesh.normals[i])) < 1e-8F) tangent = any_tangent(mesh.normals[i]);
    mesh.tangents[i] = vec4(tangent, mesh.tangents[i].w < 0 ? -1 : 1);
  }
  for (std::vector<vec2>& uvs : mesh.uvs) {
    for (vec2& uv : uvs) {
      if (!is_finite(uv.x) || !is_finite(uv.y)) uv = vec2(0);
    }
  }
  for (vec4& color : mesh.colors) {
    for (int c = 0; c < 4; ++c) color[c] = is_finite(color[c]) ? clamp01(color[c]) : 1;
  }
}

/// The UV set that the material's tangents follow, or kNone if it needs none.
u32 tangent_uv_set(const Scene& scene, const Material& material) {
  for (const Map map : {kNormalMap, kClearcoatNormalMap, kAnisotropyMap}) {
    if (material.has_map(map)) return scene.textures[material.maps[map]].uv_set;
  }
  return material.anisotropy > 0 ? 0 : kNone;
}

void add_tangents(Mesh& mesh, u32 uv_set, const Loading& loading) {
  if (uv_set == kNone || !mesh.tangents.empty() || mesh.uvs[uv_set].empty()) return;
  if (mesh.normals.empty()) generate_normals(mesh, 0.01F, loading);
  loading.check_cancelled();
  generate_tangents(mesh, uv_set);
}

bool is_singular(const SceneInstance& instance) {
  for (int column = 0; column < 4; ++column) {
    if (!is_finite(vec3(instance.transform[column])))
      throw Error("the transform of " + in_quotes(instance.name) + " is not finite");
  }
  const glm::dmat3 m(instance.transform);
  return !(std::abs(determinant(m)) > 1e-7 * length(m[0]) * length(m[1]) * length(m[2]));
}

// Rays cannot be taken into the space of a transform with a zero scale, so such a mesh moves to world space.
void flatten_singular_instances(Scene& scene, Loading& loading) {
  std::vector<SceneInstance*> singular;
  for (SceneInstance& instance : scene.instances) {
    if (!is_singular(instance)) continue;
    singular.push_back(&instance);
    const Mesh& mesh = scene.meshes[instance.mesh];
    loading.add_triangles(mesh.triangles.size());
    loading.add_unpacked(sizeof(Mesh) + mesh.positions.size() * 3 * sizeof(vec4));
  }
  for (SceneInstance* instance : singular) {
    loading.check_cancelled();
    Mesh mesh = scene.meshes[instance->mesh];
    transform_vertices(mesh, std::vector(mesh.positions.size(), instance->transform));
    instance->mesh = static_cast<u32>(scene.meshes.size());
    instance->transform = glm::mat4(1);
    scene.meshes.push_back(std::move(mesh));
  }
}

void drop_unused_meshes(Scene& scene) {
  std::erase_if(scene.instances,
                [&](const SceneInstance& i) { return scene.meshes[i.mesh].triangles.empty(); });
  std::vector<u32> remap(scene.meshes.size(), kNone);
  std::vector<Mesh> used;
  for (SceneInstance& instance : scene.instances) {
    if (remap[instance.mesh] == kNone) {
      remap[instance.mesh] = static_cast<u32>(used.size());
      used.push_back(std::move(scene.meshes[instance.mesh]));
    }
    instance.mesh = remap[instance.mesh];
  }
  scene.meshes = std::move(used);
}

}  // namespace

void finish_scene(Scene& scene, Loading& loading) {
  flatten_singular_instances(scene, loading);
  std::vector<u32> uv_sets(scene.meshes.size(), kNone);
  for (const SceneInstance& instance : scene.instances) {
    u32& uv_set = uv_sets[instance.mesh];
    uv_set = std::min(uv_set, tangent_uv_set(scene, scene.materials[instance.material]));
  }

  std::atomic<u64> done = 0;
  std::vector<std::size_t> dropped(scene.meshes.size());
  parallel_for(scene.meshes.size(), [&](std::size_t i) {
    Mesh& mesh = scene.meshes[i];
    dropped[i] = drop_nonfinite_triangles(mesh);
    drop_unused_vertices(mesh);
    repair_attributes(mesh);
    add_tangents(mesh, uv_sets[i], loading);
    loading.report(Loading::Stage::kFinish, ++done, scene.meshes.size());
  });
  if (const std::size_t count = std::reduce(dropped.begin(), dropped.end()); count > 0) {
    warn(scene, "triangles left out because a corner is not a finite number: " + std::to_string(count));
  }

  drop_unused_meshes(scene);
  if (scene.instances.empty()) throw Error("the model has no triangles (points and lines are not drawn)");
  const Bounds bounds = scene_bounds(scene);
  if (!is_finite(bounds.radius())) throw Error("the model's coordinates are too large for 32-bit floats");
  for (NamedCamera& named : scene.cameras) aim_into(bounds, named.camera);
}

}  // namespace lucida
