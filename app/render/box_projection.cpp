#include "app/render/box_projection.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include <glm/matrix.hpp>

#include "app/io/prepare/mesh_ops.h"
#include "kernels/core/bounds.h"

namespace lucida::render {
namespace {

struct BoxSide {
  vec3 right;
  vec3 up;
};

/// +X, -X, +Y, -Y, +Z and -Z, each as it is seen from outside.
constexpr std::array<BoxSide, 6> kBoxSides = {{{{0, 0, -1}, {0, 1, 0}},
                                               {{0, 0, 1}, {0, 1, 0}},
                                               {{1, 0, 0}, {0, 0, -1}},
                                               {{1, 0, 0}, {0, 0, 1}},
                                               {{1, 0, 0}, {0, 1, 0}},
                                               {{-1, 0, 0}, {0, 1, 0}}}};

int longest_axis(vec3 v) {
  v = abs(v);
  return v.z >= v.x && v.z >= v.y ? 2 : v.y >= v.x ? 1 : 0;
}

/// By vertex: one of those that triangles or equal positions join it to, the same for all of them.
std::vector<u32> connected_pieces(const kernels::Mesh& mesh) {
  std::vector<u32> leaders(mesh.positions.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  std::vector<u32> by_place = leaders;
  const auto leader = [&leaders](u32 vertex) {
    while (leaders[vertex] != vertex) vertex = leaders[vertex] = leaders[leaders[vertex]];
    return vertex;
  };
  const auto join = [&](u32 a, u32 b) {
    const u32 first = leader(a);
    leaders[leader(b)] = first;
  };
  const auto place = [&mesh](u32 vertex) {
    return std::bit_cast<std::array<u32, 3>>(mesh.positions[vertex] + 0.0F);
  };
  std::ranges::sort(by_place, {}, place);
  for (std::size_t i = 1; i < by_place.size(); ++i) {
    if (place(by_place[i]) == place(by_place[i - 1])) join(by_place[i - 1], by_place[i]);
  }
  for (const uvec3 t : mesh.triangles) {
    join(t.x, t.y);
    join(t.x, t.z);
  }
  for (u32 vertex = 0; vertex < leaders.size(); ++vertex) leaders[vertex] = leader(vertex);
  return leaders;
}

/// By vertex: those of its piece.
std::vector<Bounds> piece_bounds(const kernels::Mesh& mesh) {
  const std::vector<u32> pieces = connected_pieces(mesh);
  std::vector<Bounds> bounds(pieces.size());
  for (std::size_t i = 0; i < pieces.size(); ++i) bounds[pieces[i]].grow(mesh.positions[i]);
  for (std::size_t i = 0; i < pieces.size(); ++i) bounds[i] = bounds[pieces[i]];
  return bounds;
}

/// By triangle. Smooth normals choose, since they leave fewer islands, unless that would smear the face.
std::vector<u8> sides_faced(const kernels::Mesh& mesh, const glm::mat3& axes) {
  constexpr float kLeastCosine = 0.3F;
  const glm::dmat3 to_box = transpose(inverse(glm::dmat3(axes)));
  std::vector<u8> sides;
  sides.reserve(mesh.triangles.size());
  for (const uvec3 t : mesh.triangles) {
    const vec3 flat = kernels::unit_or_zero(to_box * glm::dvec3(io::face_normal(mesh, t)));
    vec3 normal = flat;
    if (!mesh.normals.empty()) {
      const vec3 smooth = kernels::unit_or_zero(
          to_box * glm::dvec3(mesh.normals[t.x] + mesh.normals[t.y] + mesh.normals[t.z]));
      if (const int axis = longest_axis(smooth);
          std::copysign(1.0F, smooth[axis]) * flat[axis] > kLeastCosine)
        normal = smooth;
    }
    // A face at 45 degrees must not be left to rounding.
    const int axis = longest_axis(normal * vec3(1, 1.002F, 1.004F));
    sides.push_back(static_cast<u8>(2 * axis + (normal[axis] < 0 ? 1 : 0)));
  }
  return sides;
}

/// For a piece of this extent. Two walls are mirrored, so that around a round piece each meets the next as
/// book-matched veneers do.
BoxSide side_with_grain(int index, vec3 extent) {
  constexpr float kClearlyLonger = 1.4F;
  BoxSide side = kBoxSides[index];
  if (index < 2) side.right = -side.right;
  const int grain = longest_axis(extent * vec3(kClearlyLonger, 1, 1));
  return side.up[grain] != 0 ? BoxSide{side.up, -side.right} : side;
}

}  // namespace

glm::mat3 box_axes(const glm::dmat3& linear) {
  if (!std::isnormal(static_cast<float>(determinant(linear)))) return glm::mat3(1);
  glm::mat3 axes(0);
  vec3 free(1);
  for (int column = 0; column < 3; ++column) {
    const int row = longest_axis((abs(vec3(normalize(linear[column]))) + 1.0F) * free);
    free[row] = 0;
    int exponent = 0;
    const double mantissa = std::round(128 * std::frexp(length(linear[column]), &exponent)) / 128;
    axes[column][row] =
        static_cast<float>(std::ldexp(mantissa, exponent)) * (linear[column][row] < 0 ? -1.0F : 1.0F);
  }
  if (determinant(glm::dmat3(axes)) * determinant(linear) < 0) axes[2] = -axes[2];
  return axes;
}

kernels::Mesh box_projected(const kernels::Mesh& mesh, const BoxProjection& box) {
  Bounds bounds;
  for (const vec3 position : mesh.positions) bounds.grow(position);
  const glm::mat3& axes = box.axes;
  const std::vector<Bounds> pieces = box.grained ? piece_bounds(mesh) : std::vector<Bounds>();
  const std::vector<u8> sides = sides_faced(mesh, axes);

  // A vertex has a copy for each side that its triangles face.
  std::vector<u32> copies(kBoxSides.size() * mesh.positions.size(), kNone);
  std::vector<u32> originals;
  std::vector<u8> copy_sides;
  std::vector<uvec3> triangles = mesh.triangles;
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    for (int corner = 0; corner < 3; ++corner) {
      u32& copy = copies[kBoxSides.size() * triangles[t][corner] + sides[t]];
      if (copy == kNone) {
        copy = static_cast<u32>(originals.size());
        originals.push_back(triangles[t][corner]);
        copy_sides.push_back(sides[t]);
      }
      triangles[t][corner] = copy;
    }
  }

  kernels::Mesh result = io::gather(mesh, originals);
  result.triangles = std::move(triangles);
  result.uvs[box.uv_set].clear();
  for (kernels::MorphTarget& target : result.targets) target.uvs[box.uv_set].clear();
  if (box.tangents) io::clear_tangents(result);
  const glm::dmat3 to_mesh = inverse(glm::dmat3(axes));
  const bool mirrored = determinant(to_mesh) < 0;
  for (std::size_t i = 0; i < originals.size(); ++i) {
    const Bounds& piece = box.grained ? pieces[originals[i]] : bounds;
    const BoxSide side =
        box.grained ? side_with_grain(copy_sides[i], axes * piece.extent()) : kBoxSides[copy_sides[i]];
    const vec3 point = axes * (result.positions[i] - piece.centre());
    // Pieces of one shape are cut from different places.
    const vec3 place = axes * (piece.centre() - bounds.centre());
    const vec2 uv(dot(point, side.right) + place.x + place.y, place.z - dot(point, side.up));
    result.uvs[box.uv_set].push_back(0.5F + uv / box.span);
    const float handedness = mirrored != (box.grained && copy_sides[i] < 2) ? -1 : 1;
    if (!box.tangents) continue;
    // Along the surface, where V does not change.
    const vec3 normal = result.normals.empty() ? vec3(0) : result.normals[i];
    const glm::dvec3 right = to_mesh * glm::dvec3(side.right);
    const glm::dvec3 level =
        cross(to_mesh * glm::dvec3(side.up), glm::dvec3(normal)) * static_cast<double>(handedness);
    result.tangents.emplace_back(kernels::unit_or_zero(dot(level, right) > 0 ? level : right), handedness);
  }
  return result;
}

}  // namespace lucida::render
