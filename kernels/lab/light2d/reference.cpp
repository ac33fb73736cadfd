#include "kernels/lab/light2d/reference.h"

#include <algorithm>
#include <numbers>

#include <glm/exponential.hpp>

namespace lucida::lab::light2d {
namespace {

using glm::dvec2;
using glm::dvec3;

/// Wider than the error of a corner, which is a float.
constexpr double kStep = 1e-6;

double cross(dvec2 a, dvec2 b) { return a.x * b.y - a.y * b.x; }

bool is(const Shape* object, Kind kind) { return object != nullptr && object->material.kind == kind; }

dvec3 emission(const Shape& emitter) { return emitter.material.color * emitter.material.strength; }

double index_of(const Shape* glass, float hue) {
  return glass != nullptr ? index_at(glass->material.ior, glass->material.dispersion, hue) : 1;
}

bool disperses(const Shape* glass) { return glass != nullptr && glass->material.dispersion > 0; }

/// Fresnel's sine and tangent laws.
double reflectance(double in, double out) {
  return (std::pow(std::sin(in - out) / std::sin(in + out), 2) +
          std::pow(std::tan(in - out) / std::tan(in + out), 2)) /
         2;
}

}  // namespace

Reference::Reference(const Scene& scene) : scene_(scene) {
  for (const Shape& shape : scene.shapes) {
    const std::vector<vec2> corners = corners_of(shape);
    outlines_.push_back({{corners.begin(), corners.end()}, rounding_of(shape)});
  }
}

bool Reference::shape_contains(std::size_t shape, dvec2 point) const {
  const auto& [corners, rounding] = outlines_[shape];
  if (rounding > 0) {
    const dvec2 spine = corners.back() - corners.front();
    const double along = dot(point - corners.front(), spine) / std::max(dot(spine, spine), 1e-30);
    return distance(point, corners.front() + std::clamp(along, 0.0, 1.0) * spine) < rounding;
  }
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (cross(corners[(i + 1) % corners.size()] - corners[i], point - corners[i]) < 0) return false;
  }
  return true;
}

const Shape* Reference::object_at(dvec2 point) const {
  const std::vector<Shape>& shapes = scene_.shapes;
  const Shape* found = nullptr;
  const Shape* object = nullptr;
  bool inside = false;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i].join == Join::kNone) object = &shapes[i];
    inside = joined(shapes[i].join, inside, shape_contains(i, point));
    if (inside && (i + 1 == shapes.size() || shapes[i + 1].join == Join::kNone)) found = object;
  }
  return found;
}

int Reference::first_shape_at(dvec2 point) const {
  const Shape* object = object_at(point);
  return object == nullptr ? -1 : static_cast<int>(object - scene_.shapes.data());
}

// Every crossing of every whole circle and line that an outline is part of, nearest first.
std::vector<Reference::Candidate> Reference::candidates(const Path& path) const {
  std::vector<Candidate> found;
  for (const auto& [corners, rounding] : outlines_) {
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const dvec2 from = path.origin - corners[i];
      const double b = dot(from, path.direction);
      const double discriminant = b * b - dot(from, from) + rounding * rounding;
      if (rounding > 0 && discriminant > 0) {
        for (const double t : {-b - std::sqrt(discriminant), -b + std::sqrt(discriminant)}) {
          found.push_back({t, (from + t * path.direction) / rounding});
        }
      }
      if (corners.size() == 1) continue;
      const dvec2 along = normalize(corners[(i + 1) % corners.size()] - corners[i]);
      const dvec2 normal(along.y, -along.x);
      found.push_back({(rounding - dot(from, normal)) / dot(path.direction, normal), normal});
    }
  }
  std::erase_if(found, [](const Candidate& c) { return !std::isfinite(c.t) || c.t <= 0; });
  std::ranges::sort(found, {}, &Candidate::t);
  return found;
}

dvec3 Reference::radiance(Path path, int depth) const {
  const Shape* here = object_at(path.origin);
  if (is(here, Kind::kEmitter)) return emission(*here);
  if (is(here, Kind::kMirror)) return dvec3(0);
  for (auto [t, normal] : candidates(path)) {
    if (dot(normal, path.direction) > 0) normal = -normal;
    const dvec2 point = path.origin + t * path.direction;
    const Shape* there = object_at(point - kStep * normal);
    if (there == here) continue;
    path.origin = point;
    const dvec3 arriving = scatter(path, normal, here, there, depth);
    if (here == nullptr) return arriving;
    return arriving *
           glm::pow(glm::max(dvec3(here->material.color), 1e-6), dvec3(here->material.strength * t));
  }
  return scene_.ambient;
}

dvec3 Reference::scatter(Path path, dvec2 normal, const Shape* here, const Shape* there, int depth) const {
  if (is(there, Kind::kEmitter)) {
    const double off_axis = std::acos(std::clamp(-dot(path.direction, dvec2(axis_of(*there))), -1.0, 1.0));
    return off_axis * 180 / std::numbers::pi <= there->material.spread ? emission(*there) : dvec3(0);
  }
  if (depth == 0) return dvec3(0);
  const bool tints = !is(there, Kind::kMirror) && !path.tinted && (disperses(here) || disperses(there));
  const dvec3 tint = tints ? spectrum(path.hue) : vec3(1);
  const auto towards = [&](dvec2 direction, double side) {
    const Path next{path.origin + side * kStep * normal, direction, path.hue, path.tinted || tints};
    return tint * radiance(next, depth - 1);
  };
  const dvec3 reflected = towards(reflect(path.direction, normal), 1);
  if (is(there, Kind::kMirror)) return dvec3(there->material.color) * reflected;

  const double eta = index_of(here, path.hue) / index_of(there, path.hue);
  const double in = std::max(std::acos(std::min(-dot(path.direction, normal), 1.0)), 1e-6);
  if (eta * std::sin(in) >= 1) return reflected;
  const double share = reflectance(in, std::asin(eta * std::sin(in)));
  return share * reflected + (1 - share) * eta * towards(refract(path.direction, normal, eta), -1);
}

vec3 Reference::pixel(const Sampling& sampling, u32 pixel, int samples, int depth) const {
  dvec3 sum(0);
  for (int sample = 0; sample < samples; ++sample) {
    const Ray ray = first_ray(sampling, pixel, sample);
    sum += radiance({ray.line.origin, normalize(dvec2(ray.line.direction)), ray.hue, false}, depth);
  }
  return sum / static_cast<double>(samples);
}

}  // namespace lucida::lab::light2d
