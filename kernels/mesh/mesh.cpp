#include "kernels/mesh/mesh.h"

#include <algorithm>

namespace lucida::kernels {

std::vector<vec3> deformed_positions(const Mesh& mesh, const Deformation& deformation) {
  std::vector<vec3> positions = mesh.positions;
  for (std::size_t target = 0; target < std::min(mesh.targets.size(), deformation.morph_weights.size());
       ++target) {
    const std::vector<vec3>& offsets = mesh.targets[target].positions;
    const float weight = deformation.morph_weights[target];
    for (std::size_t i = 0; weight != 0 && i < offsets.size(); ++i) positions[i] += weight * offsets[i];
  }
  if (deformation.joints.empty() || mesh.influences.empty()) return positions;
  const std::size_t count = mesh.influences.size() / positions.size();
  for (std::size_t i = 0; i < positions.size(); ++i) {
    glm::mat4 blend(0);
    for (std::size_t k = i * count; k < (i + 1) * count; ++k)
      blend += mesh.influences[k].weight * deformation.joints[mesh.influences[k].joint];
    positions[i] = blend * vec4(positions[i], 1);
  }
  return positions;
}

vec3 unit_or_zero(const glm::dvec3& v) {
  const double size = length(v);
  return size > 0 && std::isfinite(size) ? vec3(v / size) : vec3(0);
}

}  // namespace lucida::kernels
