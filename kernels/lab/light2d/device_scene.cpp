#include "kernels/lab/light2d/device_scene.h"

#include <glm/exponential.hpp>

namespace lucida::lab::light2d {
namespace {

Object object_of(const Shape& shape, u32 first_part) {
  const Material& material = shape.material;
  vec3 color = material.color;
  if (material.kind == Kind::kEmitter) color *= material.strength;
  if (material.kind == Kind::kGlass) color = -glm::log(glm::max(color, 1e-6F)) * material.strength;
  const float cos_spread = material.spread < 180 ? std::cos(material.spread * kPi / 180) : -kInfinity;
  return {first_part, 0, material.kind, color, axis_of(shape), cos_spread, material.ior, material.dispersion};
}

Part part_of(Shape shape, std::vector<Edge>& edges) {
  Part part{.centre = shape.position,
            .form = shape.form,
            .reach = shape.size.x * axis_of(shape),
            .radius = rounding_of(shape),
            .join = shape.join,
            .first_edge = static_cast<u32>(edges.size())};
  shape.position = vec2(0);
  for (const vec2 corner : corners_of(shape)) part.bound = std::max(part.bound, length(corner) + part.radius);
  if (shape.form == Form::kCircle) return part;
  if (shape.form == Form::kCapsule) shape.form = Form::kBox;
  const std::vector<vec2> corners = corners_of(shape);
  part.edges = corners.size();
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const vec2 along = normalize(corners[(i + 1) % corners.size()] - corners[i]);
    const vec2 normal(along.y, -along.x);
    edges.push_back({normal, dot(normal, corners[i])});
  }
  return part;
}

template <class T>
const T* store(const Device& device, Buffer<T>& buffer, const std::vector<T>& host) {
  buffer.reserve(device, host.size());
  buffer.upload(host);
  return buffer.data();
}

}  // namespace

void DeviceScene::upload(const Device& device, const Scene& scene) {
  check_structure(scene);
  std::vector<Object> objects;
  std::vector<Part> parts;
  std::vector<Edge> edges;
  for (const Shape& shape : scene.shapes) {
    if (shape.join == Join::kNone) objects.push_back(object_of(shape, parts.size()));
    ++objects.back().parts;
    parts.push_back(part_of(shape, edges));
  }
  view_ = {{store(device, objects_, objects), objects.size()},
           store(device, parts_, parts),
           store(device, edges_, edges),
           scene.ambient};
}

}  // namespace lucida::lab::light2d
