#include "app/render/decal.h"

#include "app/io/prepare/mesh_ops.h"
#include "app/scene/label_projection.h"

namespace lucida::render {

kernels::Mesh Decal::mesh() const {
  const scene::LabelProjection projection(*surface, scale, label, aspect);
  std::vector<uvec3> triangles = projection.triangles();
  kernels::Mesh decal = io::gather(*surface, io::compact_indices(triangles));
  decal.triangles = std::move(triangles);
  io::clear_tangents(decal);
  const auto clear_paint = [](auto& attributes) {
    attributes.colors.clear();
    for (std::vector<vec2>& uvs : attributes.uvs) uvs.clear();
  };
  clear_paint(decal);
  for (kernels::MorphTarget& target : decal.targets) clear_paint(target);

  // The triangles face the label once they are scaled, which may mirror them.
  const float side = scale.x < 0 ? -1 : 1;
  std::vector<vec3> outwards(decal.positions.size(), vec3(0));
  for (const uvec3 triangle : decal.triangles) {
    const vec3 normal = side * kernels::unit_or_zero(io::face_normal(decal, triangle) / scale);
    for (int corner = 0; corner < 3; ++corner)
      outwards[triangle[corner]] += io::corner_angle(decal, triangle, corner) * normal;
  }
  for (std::size_t i = 0; i < outwards.size(); ++i) {
    decal.uvs[0].push_back(projection.uv(decal.positions[i]));
    decal.positions[i] += lift * kernels::unit_or_zero(outwards[i]) / scale;
  }
  return decal;
}

}  // namespace lucida::render
