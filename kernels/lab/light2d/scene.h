// A 2D scene as its user describes it. The picture's shorter side runs from -1 to 1, and y is up.
#pragma once

#include <vector>

#include "kernels/core/vec.h"

namespace lucida::lab::light2d {

constexpr int kMostShapes = 256;
/// Shapes that one object may be joined from.
constexpr int kMostParts = 8;

enum class Form { kCircle, kBox, kPolygon, kCapsule };
/// How a shape changes the object that the shapes before it have made. kNone starts a new object.
enum class Join { kNone, kUnion, kIntersection, kDifference };
enum class Kind { kEmitter, kMirror, kGlass };

struct Material {
  Kind kind = Kind::kGlass;
  /// What an emitter gives, a mirror reflects, or one unit of length of glass lets through.
  vec3 color{1};
  /// Scales an emitter's radiance, and the absorption of glass.
  float strength = 1;
  /// Degrees to either side of its x axis that an emitter shines.
  float spread = 180;
  /// At 588 nm.
  float ior = 1.5F;
  /// The index at 486 nm less the index at 656 nm.
  float dispersion = 0;

  bool operator==(const Material&) const = default;
};

struct Shape {
  Form form = Form::kCircle;
  Join join = Join::kNone;
  vec2 position{0};
  /// A circle's radius in x; half a box; a regular polygon's radius along each axis; half the distance
  /// between a capsule's centres, and its radius.
  vec2 size{0.2F};
  /// Degrees, anticlockwise.
  float angle = 0;
  int sides = 6;
  /// An object has the material of its first shape.
  Material material;

  bool operator==(const Shape&) const = default;
};

/// Where objects overlap, the later one fills the space.
struct Scene {
  /// Radiance from every direction in which there is nothing.
  vec3 ambient{0};
  std::vector<Shape> shapes;

  bool operator==(const Scene&) const = default;
};

/// Throws an Error if the scene has too many shapes, or joins one to nothing.
void check_structure(const Scene& scene);

/// The shape's x axis.
vec2 axis_of(const Shape& shape);
/// The corners of a box or polygon, anticlockwise; the two centres of a capsule; the centre of a circle.
std::vector<vec2> corners_of(const Shape& shape);
/// How far the shape reaches beyond its corners.
float rounding_of(const Shape& shape);

LUCIDA_HD bool joined(Join join, bool before, bool shape) {
  switch (join) {
    case Join::kUnion:
      return before || shape;
    case Join::kIntersection:
      return before && shape;
    case Join::kDifference:
      return before && !shape;
    case Join::kNone:
      break;
  }
  return shape;
}

}  // namespace lucida::lab::light2d
