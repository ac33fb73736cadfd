#include "kernels/lab/light2d/scene.h"

#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::lab::light2d {

void check_structure(const Scene& scene) {
  if (scene.shapes.size() > kMostShapes)
    throw Error(formatted("a scene holds at most {} shapes", kMostShapes));
  int parts = 0;
  for (const Shape& shape : scene.shapes) {
    if (shape.join != Join::kNone && parts == 0) throw Error("the first shape has nothing to be joined to");
    parts = shape.join == Join::kNone ? 1 : parts + 1;
    if (parts > kMostParts) throw Error(formatted("an object is joined from at most {} shapes", kMostParts));
  }
}

vec2 axis_of(const Shape& shape) {
  return {std::cos(shape.angle * kPi / 180), std::sin(shape.angle * kPi / 180)};
}

std::vector<vec2> corners_of(const Shape& shape) {
  std::vector<vec2> corners;
  switch (shape.form) {
    case Form::kCircle:
      corners = {{0, 0}};
      break;
    case Form::kBox:
      corners = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
      break;
    case Form::kPolygon:
      for (int i = 0; i < shape.sides; ++i) {
        const float turn = 2 * kPi * i / shape.sides;
        corners.emplace_back(-std::sin(turn), std::cos(turn));
      }
      break;
    case Form::kCapsule:
      corners = {{-1, 0}, {1, 0}};
      break;
  }
  const vec2 axis = axis_of(shape);
  for (vec2& corner : corners) {
    corner =
        shape.position + corner.x * shape.size.x * axis + corner.y * shape.size.y * vec2(-axis.y, axis.x);
  }
  return corners;
}

float rounding_of(const Shape& shape) {
  return shape.form == Form::kCircle ? shape.size.x : shape.form == Form::kCapsule ? shape.size.y : 0;
}

}  // namespace lucida::lab::light2d
