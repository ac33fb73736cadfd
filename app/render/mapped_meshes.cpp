#include "app/render/mapped_meshes.h"

#include <algorithm>

#include "app/io/prepare/mesh_ops.h"
#include "app/scene/rest_frame.h"
#include "app/scene/surface_mesh.h"

namespace lucida::render {
namespace {

kernels::Mesh with_tangents(kernels::Mesh mesh) {
  if (mesh.normals.empty()) {
    io::unweld(mesh);
    for (const uvec3 triangle : mesh.triangles)
      mesh.normals.insert(mesh.normals.end(), 3, io::face_normal(mesh, triangle));
  }
  io::generate_tangents(mesh, 0);
  return mesh;
}

}  // namespace

MappedMeshes::Shared MappedMeshes::of(const scene::Scene& scene, Id<scene::Node> node, const Shared& mesh,
                                      const MeshMapping& mapping) {
  std::optional<BoxProjection> box;
  if (mapping.boxed || (mapping.textured && mesh->uvs[0].empty())) {
    box = {box_axes(glm::dmat3(rest_transform(scene, node))), mapping.span, mapping.uv_set, mapping.tangents,
           mapping.grained};
  } else if (!mapping.tangents || !mesh->tangents.empty()) {
    return mesh;
  }
  std::vector<Copy>& copies = copies_[mesh];
  auto found = std::ranges::find(copies, box, &Copy::box);
  if (found == copies.end()) found = copies.insert(found, {box});
  Shared copy = found->mesh.lock();
  if (!copy)
    found->mesh = copy =
        std::make_shared<const kernels::Mesh>(box ? box_projected(*mesh, *box) : with_tangents(*mesh));
  return copy;
}

MappedMeshes::Shared MappedMeshes::surface(const scene::Scene& scene, Id<scene::Node> node) {
  const auto* sphere = std::get_if<scene::SphereInstance>(&scene.nodes[node].content);
  if (sphere == nullptr) return surface_mesh(scene, node);
  Shared mesh = spheres_[sphere->radius].lock();
  if (!mesh) spheres_[sphere->radius] = mesh = surface_mesh(scene, node);
  return mesh;
}

void MappedMeshes::forget_unused() {
  for (auto& [mesh, copies] : copies_)
    std::erase_if(copies, [](const Copy& copy) { return copy.mesh.expired(); });
  std::erase_if(copies_, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace lucida::render
