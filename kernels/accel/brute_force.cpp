#include "kernels/accel/brute_force.h"

namespace lucida::kernels {
namespace {

using glm::dvec3;

/// Möller and Trumbore's test, which shares no code with the traversal's.
void test_faces(const Geometry& geometry, FaceRange range, dvec3 origin, dvec3 direction, u32 instance,
                InstanceHit& best) {
  for (u32 face = range.first; face < range.first + range.count; ++face) {
    if (instance == kNone && (geometry.faces[face].tag & kMaskedFace) != 0) continue;
    const auto corner = [&](int i) { return dvec3(geometry.corner(face, i)); };
    const dvec3 ab = corner(1) - corner(0);
    const dvec3 ac = corner(2) - corner(0);
    const dvec3 normal = cross(ab, ac);
    const dvec3 from_a = origin - corner(0);
    const double facing = dot(direction, normal);
    const double t = -dot(from_a, normal) / facing;
    if (!(t > 0 && t < best.hit.t)) continue;
    const dvec3 moment = cross(from_a, direction);
    const double u = -dot(ac, moment) / facing;
    const double v = dot(ab, moment) / facing;
    if (u >= 0 && v >= 0 && u + v <= 1) {
      best = {{static_cast<float>(t), static_cast<float>(u), static_cast<float>(v), face}, instance};
    }
  }
}

}  // namespace

InstanceHit brute_force_hit(const Geometry& geometry, const Ray& ray) {
  InstanceHit best{{ray.t_max, 0, 0, kNone}, kNone};
  test_faces(geometry, geometry.world, ray.origin, ray.direction, kNone, best);
  for (u32 i = 0; i < geometry.instances.size(); ++i) {
    const Instance& instance = geometry.instances[i];
    if (!instance.enabled()) continue;
    test_faces(geometry, geometry.blases[instance.blas].faces, instance.to_object.point(ray.origin),
               instance.to_object.vector(ray.direction), i, best);
  }
  for (u32 i = 0; i < geometry.spheres.size(); ++i) {
    const Sphere& sphere = geometry.spheres[i];
    if (!sphere.enabled()) continue;
    const dvec3 to_centre = dvec3(sphere.centre_at(ray.time)) - dvec3(ray.origin);
    const double closest = dot(to_centre, normalize(dvec3(ray.direction)));
    const double half_chord =
        std::sqrt(closest * closest - dot(to_centre, to_centre) + double{sphere.radius} * sphere.radius);
    const double t = closest > half_chord ? closest - half_chord : closest + half_chord;
    if (t > 0 && t < best.hit.t) best = {{static_cast<float>(t), 0, 0, i | kSphereBit}, kNone};
  }
  return best;
}

}  // namespace lucida::kernels
