#include "app/viewer/editor/geometry/picker.h"

#include <algorithm>

#include <glm/matrix.hpp>

#include "kernels/texture/texture_set.h"

namespace lucida::edit {
namespace {

constexpr double kNever = kInfinity;
/// A blended surface that stops fewer rays than this is hardly there.
constexpr float kLeastAlpha = 0.1F;

/// The distance at which the ray enters the box, or kNever.
double entry(const Bounds& box, const Line& ray) {
  double enter = 0;
  double leave = kNever;
  for (int axis = 0; axis < 3; ++axis) {
    const double lo = box.lo[axis] - ray.origin[axis];
    const double hi = box.hi[axis] - ray.origin[axis];
    if (ray.direction[axis] == 0) {
      if (lo > 0 || hi < 0) return kNever;
      continue;
    }
    enter = std::max(enter, std::min(lo / ray.direction[axis], hi / ray.direction[axis]));
    leave = std::min(leave, std::max(lo / ray.direction[axis], hi / ray.direction[axis]));
  }
  return enter <= leave * (1 + 1e-12) ? enter : kNever;
}

double sphere_distance(const SceneSphere& sphere, const Line& ray) {
  const dvec3 offset = dvec3(sphere.centre) - ray.origin;
  const double along = dot(offset, ray.direction);
  const double miss = length(offset - along * ray.direction);
  if (miss > sphere.radius) return kNever;
  const double half = std::sqrt((sphere.radius - miss) * (sphere.radius + miss));
  return along - half > 0 ? along - half : along + half > 0 ? along + half : kNever;
}

}  // namespace

Picker::Picker(const Scene& scene)
    : scene_(&scene), mesh_bounds_(scene.meshes.size()), textures_(host_textures(scene)) {
  for (std::size_t i = 0; i < mesh_bounds_.size(); ++i) {
    for (const vec3 position : scene.meshes[i].positions) mesh_bounds_[i].grow(position);
  }
}

bool Picker::is_cut_out(const Mesh& mesh, const Material& material, uvec3 triangle, vec3 weights) const {
  if (material.alpha_mode == AlphaMode::kOpaque) return false;
  const auto blend = [&]<class T>(const std::vector<T>& values, T fallback) {
    if (values.empty()) return fallback;
    return weights.x * values[triangle.x] + weights.y * values[triangle.y] + weights.z * values[triangle.z];
  };
  const auto texel = [&](Map slot) {
    if (!material.has_map(slot)) return vec4(1);
    const TextureView& texture = textures_[material.maps[slot]];
    return texture.sample(blend(mesh.uvs[texture.lookup.uv_set], vec2(0)));
  };
  const float alpha =
      material.alpha * texel(kBaseColorMap).w * texel(kOpacityMap).x * blend(mesh.colors, vec4(1)).w;
  return alpha < (material.alpha_mode == AlphaMode::kMask ? material.alpha_cutoff : kLeastAlpha);
}

double Picker::trace(const Mesh& mesh, const Material& material, bool cull, const Line& ray,
                     double limit) const {
  // Seen along the ray, each vertex is placed once, and a triangle is hit if it holds the origin. Neighbours
  // agree about their shared edge, so no ray slips between them.
  const double speed = length(ray.direction);
  const auto [right, up] = perpendiculars(ray.direction / speed);
  std::vector<dvec2> seen;
  seen.reserve(mesh.positions.size());
  for (const vec3 position : mesh.positions) {
    const dvec3 offset = dvec3(position) - ray.origin;
    seen.emplace_back(dot(offset, right), dot(offset, up));
  }
  for (const uvec3 triangle : mesh.triangles) {
    const dvec2& a = seen[triangle.x];
    const dvec2& b = seen[triangle.y];
    const dvec2& c = seen[triangle.z];
    const double u = b.x * c.y - b.y * c.x;
    const double v = c.x * a.y - c.y * a.x;
    const double w = a.x * b.y - a.y * b.x;
    if ((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) continue;
    // The area is positive where the triangle's front points along the ray.
    const double area = u + v + w;
    if (area == 0 || (cull && area > 0)) continue;
    const dvec3 weights = dvec3(u, v, w) / area;
    dvec3 point(0);
    for (int corner = 0; corner < 3; ++corner)
      point += weights[corner] * dvec3(mesh.positions[triangle[corner]]);
    const double distance = dot(point - ray.origin, ray.direction) / (speed * speed);
    if (distance > 0 && distance < limit && !is_cut_out(mesh, material, triangle, weights)) limit = distance;
  }
  return limit;
}

std::optional<Pick> Picker::cast(const Arrangement& arrangement, const Line& ray, Faces faces) const {
  Pick pick{kNever};
  for (u32 i = 0; i < scene_->spheres.size(); ++i) {
    const double distance = sphere_distance(arrangement.spheres[i], ray);
    if (distance < pick.distance && !arrangement.spheres[i].hidden) pick = {distance, kNone, i};
  }

  struct Candidate {
    double entry;
    u32 instance;
    /// Its direction keeps the world's measure of distance.
    Line ray;
  };
  std::vector<Candidate> candidates;
  for (u32 i = 0; i < arrangement.instances.size(); ++i) {
    const SceneInstance& instance = arrangement.instances[i];
    if (instance.hidden) continue;
    const glm::dmat3 to_mesh = inverse(glm::dmat3(instance.transform));
    const Line local{to_mesh * (ray.origin - dvec3(instance.transform[3])), to_mesh * ray.direction};
    const double distance = entry(mesh_bounds_[instance.mesh], local);
    if (distance < pick.distance) candidates.push_back({distance, i, local});
  }
  std::ranges::sort(candidates, {}, &Candidate::entry);
  for (const Candidate& candidate : candidates) {
    if (candidate.entry > pick.distance) break;
    const SceneInstance& instance = arrangement.instances[candidate.instance];
    const Material& material = arrangement.materials[instance.material];
    const double distance =
        trace(scene_->meshes[instance.mesh], material, faces == Faces::kVisible && material.cull_back_faces,
              candidate.ray, pick.distance);
    if (distance < pick.distance) pick = {distance, candidate.instance, kNone};
  }
  return pick.distance < kNever ? std::optional(pick) : std::nullopt;
}

}  // namespace lucida::edit
