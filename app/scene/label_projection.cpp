#include "app/scene/label_projection.h"

#include <algorithm>
#include <array>
#include <utility>

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "kernels/core/sampling.h"

namespace lucida::scene {
namespace {

using Corners = std::array<vec3, 3>;

/// The part of a triangle inside the box from -reach to reach (Sutherland and Hodgman 1974).
struct ClippedTriangle {
  std::array<vec3, 12> points{};
  int count = 3;

  ClippedTriangle(const Corners& corners, vec3 reach) {
    std::ranges::copy(corners, points.begin());
    for (int side = 0; side < 6; ++side) {
      const auto inside = [&](vec3 p) { return reach[side / 2] + (side % 2 == 0 ? p : -p)[side / 2]; };
      const std::array<vec3, 12> before = points;
      const int total = std::exchange(count, 0);
      for (int i = 0; i < total && count + 2 <= std::ssize(points); ++i) {
        const vec3 a = before[i];
        const vec3 b = before[(i + 1) % total];
        if (inside(a) >= 0) points[count++] = a;
        if ((inside(a) >= 0) != (inside(b) >= 0))
          points[count++] = mix(a, b, inside(a) / (inside(a) - inside(b)));
      }
    }
  }

  vec3 centre() const {
    vec3 sum(0);
    for (int i = 0; i < count; ++i) sum += points[i];
    return sum / static_cast<float>(count);
  }

  /// Its normal times its area.
  vec3 area() const {
    vec3 sum(0);
    for (int i = 2; i < count; ++i) sum += cross(points[i - 1] - points[0], points[i] - points[0]);
    return sum / 2.0F;
  }
};

/// A depth buffer over the label: the height of the uppermost surface.
class HeightField {
 public:
  explicit HeightField(vec3 reach) : reach_(reach), heights_(ivec2(kCells), -kInfinity) {}

  float cell_size() const { return 2 * std::max(reach_.x, reach_.y) / kCells; }
  float at(vec2 point) const {
    const ivec2 cell = cell_of(point);
    return heights_.at(cell.x, cell.y);
  }

  void draw(const Corners& corners) {
    const auto& [a, b, c] = corners;
    const auto wedge = [](vec2 u, vec2 v) { return u.x * v.y - u.y * v.x; };
    const float area = wedge(b - a, c - a);
    const ivec2 from = cell_of(glm::min(a, glm::min(b, c)));
    const ivec2 to = cell_of(glm::max(a, glm::max(b, c)));
    for (int y = from.y; y <= to.y && area != 0; ++y) {
      for (int x = from.x; x <= to.x; ++x) {
        const vec2 step = ((vec2(x, y) + 0.5F) * (2.0F / kCells) - 1.0F) * vec2(reach_) - vec2(a);
        const float u = wedge(step, c - a) / area;
        const float v = wedge(b - a, step) / area;
        const float height = a.z + u * (b.z - a.z) + v * (c.z - a.z);
        if (u >= 0 && v >= 0 && u + v <= 1 && std::abs(height) <= reach_.z)
          heights_.at(x, y) = std::max(heights_.at(x, y), height);
      }
    }
  }

 private:
  static constexpr int kCells = 192;

  ivec2 cell_of(vec2 point) const {
    return {glm::clamp((point / vec2(reach_) + 1.0F) * (kCells / 2.0F), 0.0F, kCells - 1.0F)};
  }

  vec3 reach_;
  Image<float> heights_;
};

/// Whether most of a triangle's part is the uppermost surface. `cosine` is that of its slope.
bool is_exposed(const ClippedTriangle& part, float cosine, const HeightField& field) {
  const float tolerance = 2 * field.cell_size() / cosine;
  const vec3 centre = part.centre();
  const auto exposed = [&](vec3 point) { return point.z + tolerance >= field.at(point) ? 1 : -1; };
  int votes = exposed(centre);
  for (int i = 0; i < part.count; ++i) votes += exposed(mix(centre, part.points[i], 0.6F));
  return votes >= 0;
}

}  // namespace

glm::mat3 label_axes(const Label& label) {
  const vec3 normal = unit_or(label.normal, {0, 0, 1});
  const Frame frame = Frame::around(normal, cross(unit_or(label.up, {0, 1, 0}), normal));
  const float angle = glm::radians(label.angle);
  const vec3 right = frame.to_world({std::cos(angle), std::sin(angle), 0});
  return {right, cross(normal, right), normal};
}

LabelProjection::LabelProjection(const kernels::Mesh& mesh, vec3 scale, const Label& label, float aspect)
    : scale_(scale),
      centre_(label.position),
      axes_(label_axes(label)),
      reach_(0.5F * label.width * vec3(1, 1 / aspect, 0.8F * std::max(1.0F, 1 / aspect))) {
  cover(mesh);
  if (label.wrap && fit_cylinder()) cover(mesh);
}

vec3 LabelProjection::unrolled(vec3 position) const {
  const vec3 p = (scale_ * (position - centre_)) * axes_;
  if (curvature_ == 0) return p;
  const float across = dot(vec2(p), bend_);
  const vec2 from_axis(across, p.z + 1 / curvature_);
  const float arc = std::atan2(from_axis.x, from_axis.y) / curvature_;
  return {vec2(p) + (arc - across) * bend_, length(from_axis) - 1 / curvature_};
}

vec2 LabelProjection::uv(vec3 position) const {
  return 0.5F + vec2(unrolled(position)) / vec2(2 * reach_.x, -2 * reach_.y);
}

vec3 LabelProjection::mean_normal() const {
  glm::dvec3 sum(0);
  for (const Patch& patch : patches_) sum += patch.area;
  return axes_ * kernels::unit_or_zero(sum);
}

void LabelProjection::cover(const kernels::Mesh& mesh) {
  std::vector<vec3> points(mesh.positions.size());
  // A bit for each side of the box that the point is beyond.
  std::vector<u8> outside(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const vec3 p = points[i] = unrolled(mesh.positions[i]);
    for (int axis = 0; axis < 3; ++axis)
      outside[i] |= ((p[axis] < -reach_[axis] ? 1 : 0) | (p[axis] > reach_[axis] ? 2 : 0)) << 2 * axis;
  }
  const auto corners_of = [&points](uvec3 t) { return Corners{points[t.x], points[t.y], points[t.z]}; };
  const auto spans_the_back = [this](const Corners& corners) {
    const auto [least, most] = std::minmax(
        {dot(vec2(corners[0]), bend_), dot(vec2(corners[1]), bend_), dot(vec2(corners[2]), bend_)});
    return (most - least) * curvature_ > kPi / 2;
  };

  HeightField field(reach_);
  std::vector<uvec3> near;
  for (const uvec3 t : mesh.triangles) {
    if ((outside[t.x] & outside[t.y] & outside[t.z]) != 0 || spans_the_back(corners_of(t))) continue;
    near.push_back(t);
    field.draw(corners_of(t));
  }

  // A wall may be thinner than the field can tell, but its far side faces away. Which way that is depends on
  // the winding of the surface that the label's centre is on.
  constexpr float kLeastCosine = 0.1F;
  float facing = 1;
  float nearest = kInfinity;
  for (const uvec3 t : near) {
    const ClippedTriangle part(corners_of(t), reach_ * vec3(0.01F, 0.01F, 1));
    if (part.area().z == 0 || std::abs(part.centre().z) >= nearest) continue;
    nearest = std::abs(part.centre().z);
    facing = std::copysign(1.0F, part.area().z);
  }

  triangles_.clear();
  patches_.clear();
  for (const uvec3 t : near) {
    const ClippedTriangle part(corners_of(t), reach_);
    const vec3 area = facing * part.area();
    const float cosine = kernels::unit_or_zero(area).z;
    if (cosine < kLeastCosine || !is_exposed(part, cosine, field)) continue;
    triangles_.push_back(facing > 0 ? t : uvec3(t.x, t.z, t.y));
    patches_.push_back({part.centre(), area});
  }
}

/// On a cylinder the normal's tilt is the curvature times the distance across it, so a regression of tilt on
/// place gives the shape operator.
bool LabelProjection::fit_cylinder() {
  double total = 0;
  glm::dvec4 mean(0);
  glm::dmat4 moments(0);
  for (const Patch& patch : patches_) {
    const double weight = length(glm::dvec3(patch.area));
    const glm::dvec4 sample(vec2(patch.centre) / reach_.x, glm::dvec2(patch.area) / weight);
    total += weight;
    mean += weight * sample;
    moments += weight * outerProduct(sample, sample);
  }
  if (total == 0) return false;
  const glm::dmat4 covariance = moments / total - outerProduct(mean / total, mean / total);
  const glm::dmat2 places(covariance);
  const glm::dmat2 both(covariance[0].z, covariance[0].w, covariance[1].z, covariance[1].w);
  const glm::dmat2 shape = both * inverse(places + glm::dmat2(1e-4 * (places[0].x + places[1].y)));
  constexpr double kLeastExplained = 0.85;
  const double explained = dot(shape[0], both[0]) + dot(shape[1], both[1]);
  if (!(explained > kLeastExplained * (covariance[2].z + covariance[3].w))) return false;

  const glm::dvec2 skew(shape[0].x - shape[1].y, shape[0].y + shape[1].x);
  const double most = (shape[0].x + shape[1].y + length(skew)) / 2;
  const double least = most - length(skew);
  // Bending gains nothing on a ball, where the direction would be left to chance.
  if (most < 0.05 || least > 0.6 * most) return false;
  const double direction = std::atan2(skew.y, skew.x) / 2;
  bend_ = {std::cos(direction), std::sin(direction)};
  curvature_ = static_cast<float>(most) / reach_.x;
  // The far half of the cylinder's inside is out of reach.
  reach_.z = std::min(reach_.z, 0.6F / curvature_);
  return true;
}

}  // namespace lucida::scene
