// Ear clipping, in the plane that a polygon mostly lies in.
#include <algorithm>
#include <numeric>

#include "app/io/prepare/mesh_ops.h"

namespace lucida::io {

void triangulate(std::span<const vec3> positions, std::span<const u32> polygon,
                 std::vector<uvec3>& triangles) {
  triangles.clear();
  if (polygon.size() == 3) triangles.emplace_back(0, 1, 2);
  if (polygon.size() <= 3) return;

  const auto point = [&](u32 corner) { return glm::dvec3(positions[polygon[corner]]); };
  glm::dvec3 normal(0);
  for (u32 i = 2; i < polygon.size(); ++i) normal += cross(point(i - 1) - point(0), point(i) - point(0));
  const auto turn = [&](u32 a, u32 b, u32 c) {
    return dot(cross(point(b) - point(a), point(c) - point(a)), normal);
  };

  std::vector<u32> ring(polygon.size());
  std::iota(ring.begin(), ring.end(), 0);
  const auto around = [&ring](std::size_t i) {
    return uvec3(ring[(i + ring.size() - 1) % ring.size()], ring[i], ring[(i + 1) % ring.size()]);
  };
  // Only a corner that is not convex can lie inside an ear, so a convex polygon takes linear time.
  std::vector<u32> dents;
  for (u32 i = 0; i < ring.size(); ++i) {
    if (const uvec3 t = around(i); !(turn(t.x, t.y, t.z) > 0)) dents.push_back(i);
  }
  // Clipping ears takes time with the square of this.
  constexpr std::size_t kMostConcaveCorners = 20'000;
  if (!dents.empty() && ring.size() > kMostConcaveCorners) {
    throw Error("a concave face has more than the limit of " + std::to_string(kMostConcaveCorners) +
                " corners");
  }
  const auto is_ear = [&](uvec3 t) {
    return turn(t.x, t.y, t.z) > 0 && std::ranges::none_of(dents, [&](u32 p) {
             if (point(p) == point(t.x) || point(p) == point(t.y) || point(p) == point(t.z)) return false;
             return turn(t.x, t.y, p) >= 0 && turn(t.y, t.z, p) >= 0 && turn(t.z, t.x, p) >= 0;
           });
  };
  for (std::size_t i = 1, misses = 0; !dents.empty() && ring.size() > 3 && misses < ring.size();
       i %= ring.size()) {
    const uvec3 candidate = around(i);
    if (is_ear(candidate)) {
      triangles.push_back(candidate);
      ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(i));
      std::erase(dents, candidate.y);
      misses = 0;
    } else {
      ++misses;
      ++i;
    }
  }
  // What is left is convex, or crosses itself and has no right answer.
  for (std::size_t i = 2; i < ring.size(); ++i) triangles.emplace_back(ring[0], ring[i - 1], ring[i]);
}

}  // namespace lucida::io
