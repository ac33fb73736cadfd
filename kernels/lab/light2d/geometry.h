// Rays against joined shapes. Every shape is convex, so a line is inside it for one stretch at most.
#pragma once

#include "kernels/core/view.h"
#include "kernels/lab/light2d/scene.h"

namespace lucida::lab::light2d {

/// Inside is where dot(normal, point - the part's centre) < distance.
struct alignas(16) Edge {
  vec2 normal;
  float distance;
};

struct alignas(16) Part {
  vec2 centre;
  /// Radius of a circle that holds the part.
  float bound;
  Form form;
  /// Of a capsule: from the centre to an end's centre, and the radius.
  vec2 reach;
  float radius;
  Join join;
  /// A capsule's edges are those of the box between its ends.
  u32 first_edge;
  u32 edges;
};

struct Object {
  u32 first_part;
  u32 parts;
  Kind kind;
  /// An emitter's radiance, a mirror's reflectance, or the absorption coefficient of glass.
  vec3 color;
  vec2 axis;
  float cos_spread;
  float ior;
  float dispersion;
};

struct SceneView {
  View<const Object> objects;
  const Part* parts;
  const Edge* edges;
  vec3 ambient;
};

struct Line {
  vec2 origin;
  vec2 direction;
};

/// Empty unless enter < leave.
struct Stretch {
  float enter = kInfinity;
  float leave = -kInfinity;
};

LUCIDA_HD float quick_divide(float a, float b) {
#ifdef __CUDA_ARCH__
  return __fdividef(a, b);
#else
  return a / b;
#endif
}

/// `origin` is relative to the centre, here and below.
LUCIDA_HD Stretch circle_stretch(vec2 origin, vec2 direction, float radius) {
  const float half_squared = sqr(radius) - sqr(origin.x * direction.y - origin.y * direction.x);
  if (half_squared <= 0) return {};
  const float middle = -dot(origin, direction);
  const float half = sqrtf(half_squared);
  return {middle - half, middle + half};
}

LUCIDA_HD Stretch polygon_stretch(vec2 origin, vec2 direction, const Edge* edges, u32 count) {
  Stretch inside{-kInfinity, kInfinity};
  for (u32 i = 0; i < count; ++i) {
    const Edge edge = edges[i];
    const float approach = dot(edge.normal, direction);
    // Parallel to the edge, t is the infinity that keeps or empties the stretch.
    const float t = quick_divide(edge.distance - dot(edge.normal, origin), fabsf(approach));
    if (approach < 0) {
      inside.enter = fmaxf(inside.enter, -t);
    } else {
      inside.leave = fminf(inside.leave, t);
    }
  }
  return inside.enter < inside.leave ? inside : Stretch{};
}

LUCIDA_HD Stretch hull(Stretch a, Stretch b) { return {fminf(a.enter, b.enter), fmaxf(a.leave, b.leave)}; }

LUCIDA_HD Stretch part_stretch(const SceneView& scene, const Part& part, Line line) {
  const vec2 origin = line.origin - part.centre;
  const Stretch bound = circle_stretch(origin, line.direction, part.bound);
  if (part.form == Form::kCircle || bound.leave <= 0) return bound;
  const Stretch body = polygon_stretch(origin, line.direction, scene.edges + part.first_edge, part.edges);
  if (part.form != Form::kCapsule) return body;
  return hull(body, hull(circle_stretch(origin - part.reach, line.direction, part.radius),
                         circle_stretch(origin + part.reach, line.direction, part.radius)));
}

/// The outward normal at a point of the part's outline.
LUCIDA_HD vec2 part_normal(const SceneView& scene, const Part& part, vec2 point) {
  point -= part.centre;
  if (part.form == Form::kCircle) return normalize(point);
  if (part.form == Form::kCapsule) {
    const float along = glm::clamp(dot(point, part.reach) / dot(part.reach, part.reach), -1.0F, 1.0F);
    return normalize(point - along * part.reach);
  }
  vec2 normal(0);
  float highest = -kInfinity;
  for (u32 i = 0; i < part.edges; ++i) {
    const Edge edge = scene.edges[part.first_edge + i];
    if (const float height = dot(edge.normal, point) - edge.distance; height > highest) {
      highest = height;
      normal = edge.normal;
    }
  }
  return normal;
}

struct Crossing {
  bool starts_inside = false;
  /// Where the line next enters or leaves the object, and the part whose outline that is.
  float t = kInfinity;
  u32 part = kNone;
};

LUCIDA_HD Crossing first_end(Stretch stretch, u32 part, float after) {
  if (stretch.leave <= after) return {};
  return stretch.enter <= after ? Crossing{true, stretch.leave, part} : Crossing{false, stretch.enter, part};
}

/// Walks the ends of the parts' stretches in order, until one changes what the joins make of them.
LUCIDA_HD Crossing cross_object(const SceneView& scene, const Object& object, Line line) {
  const Part* parts = scene.parts + object.first_part;
  if (object.parts == 1) return first_end(part_stretch(scene, parts[0], line), object.first_part, 0);
  Stretch stretches[kMostParts];
  for (u32 i = 0; i < object.parts; ++i) stretches[i] = part_stretch(scene, parts[i], line);
  const auto look_from = [&](float t) {
    Crossing next;
    for (u32 i = 0; i < object.parts; ++i) {
      const Crossing end = first_end(stretches[i], object.first_part + i, t);
      const bool inside = joined(parts[i].join, next.starts_inside, end.starts_inside);
      if (end.t < next.t) next = end;
      next.starts_inside = inside;
    }
    return next;
  };
  Crossing crossing = look_from(0);
  while (crossing.t < kInfinity) {
    // Looking from a little further on passes the seam where two parts abut.
    const Crossing next = look_from(crossing.t + 1e-5F * (1 + crossing.t));
    if (next.starts_inside != crossing.starts_inside) break;
    crossing = next;
  }
  return crossing;
}

struct Hit {
  /// The object that the line starts in, if any.
  u32 medium = kNone;
  u32 object = kNone;
  u32 part = kNone;
  float t = kInfinity;
};

/// An object hides the earlier ones within it, so the search ends at the last that holds the origin.
LUCIDA_HD Hit nearest_hit(const SceneView& scene, Line line) {
  Hit hit;
  for (auto i = static_cast<u32>(scene.objects.size); i-- > 0 && hit.medium == kNone;) {
    const Crossing crossing = cross_object(scene, scene.objects[i], line);
    if (crossing.t < hit.t) hit = {kNone, i, crossing.part, crossing.t};
    if (crossing.starts_inside) hit.medium = i;
  }
  return hit;
}

}  // namespace lucida::lab::light2d
