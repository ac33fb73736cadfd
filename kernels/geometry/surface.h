// The geometry and vertex attributes at a hit.
#pragma once

#include "kernels/core/intrinsics.h"
#include "kernels/core/ray.h"
#include "kernels/core/sampling.h"
#include "kernels/geometry/scene_view.h"
#include "kernels/material/fresnel.h"

namespace lucida::kernels {

class Surface {
 public:
  vec3 position;
  /// The real surface's unit normal, on its front side.
  vec3 normal;
  /// How far a new ray must start from the surface to be clear of rounding, at any scale.
  float ray_offset;
  float area = 0;
  u32 material;

  /// `ray` gives the time, and the point on a sphere.
  LUCIDA_HD Surface(const SceneView& scene, const InstanceHit& found, const Ray& ray)
      : instance_(found.instance), sphere_((found.hit.primitive & kSphereBit) != 0) {
    if (sphere_) {
      set_sphere(scene.spheres[found.hit.primitive ^ kSphereBit], ray, found.hit.t);
    } else {
      set_face(scene, found.hit);
    }
  }

  /// Where a ray in `direction` starts.
  LUCIDA_HD vec3 spawn_point(vec3 direction) const {
    return position + normal * copysignf(ray_offset, dot(direction, normal));
  }

  /// The interpolated normal, turned to the front side.
  LUCIDA_HD vec3 shading_normal(const SceneView& scene) const {
    if (!smooth_) return normal;
    vec3 n = weights_.x * unpack_direction(normals_.x) + weights_.y * unpack_direction(normals_.y) +
             weights_.z * unpack_direction(normals_.z);
    if (instance_ != kNone) n = scene.instances[instance_].to_object.transposed(n);
    n = unit_or(n, normal);
    return dot(n, normal) < 0 ? -n : n;
  }

  /// The way from here up to the curved surface that the corners' normals describe, on the side that `side`
  /// points to. It is zero where that is concave (Hanika 2021).
  LUCIDA_HD vec3 bulge(const SceneView& scene, vec3 side) const {
    if (!smooth_) return vec3(0);
    vec3 sum(0);
#pragma unroll 1
    for (int i = 0; i < 3; ++i) {
      const auto [corner, n] = corner_of(scene, i, side);
      const float weight = i == 0 ? 1 - weights_.y - weights_.z : i == 1 ? weights_.y : weights_.z;
      sum += n * (weight * glm::max(dot(corner - position, n), 0.0F));
    }
    return sum;
  }

  /// As far as normals and textures go, the surface a small step away in its own plane.
  LUCIDA_HD Surface nearby(const SceneView& scene, vec3 step) const {
    Surface other = *this;
    if (sphere_) {
      other.normal = normalize(normal + step * sqrtf(4 * kPi / area));
      return other;
    }
    const vec3 first = corner_of(scene, 0, normal).position;
    const vec3 a = corner_of(scene, 1, normal).position - first;
    const vec3 b = corner_of(scene, 2, normal).position - first;
    const vec2 along =
        vec2(dot(cross(step, b), normal), dot(cross(a, step), normal)) / dot(cross(a, b), normal);
    other.weights_ += vec3(-along.x - along.y, along);
    return other;
  }

  /// With the bitangent's sign in w. It is zero where the mesh has none.
  LUCIDA_HD vec4 tangent(const SceneView& scene) const {
    if (sphere_) return {normal.z, 0, -normal.x, 1};
    if (scene.tangents == nullptr) return vec4(0);
    const vec4 t = interpolate(scene.tangents);
    if (instance_ == kNone) return t;
    const Affine& to_world = scene.instances[instance_].to_world;
    return {unit_or(to_world.vector(t), vec3(0)), t.w * handedness(to_world)};
  }

  LUCIDA_HD vec2 uv(const SceneView& scene, u32 set) const {
    if (sphere_)
      return {0.5F + atan2f(normal.x, normal.z) * (kInvPi / 2),
              acosf(glm::clamp(normal.y, -1.0F, 1.0F)) * kInvPi};
    const vec2* uvs = set == 0 ? scene.uvs[0] : scene.uvs[1];
    return uvs == nullptr ? vec2(0) : interpolate(uvs);
  }

  /// Where a step along V leads on the surface, if the same step along U leads to (1, 0).
  LUCIDA_HD vec2 uv_shape(const SceneView& scene, u32 set) const {
    if (sphere_) return {0, 0.5F / glm::max(length(vec2(normal.x, normal.z)), 1e-3F)};
    const vec2* uvs = set == 0 ? scene.uvs[0] : scene.uvs[1];
    if (uvs == nullptr) return {0, 1};
    const vec3 first = corner_of(scene, 0, normal).position;
    const vec3 a = corner_of(scene, 1, normal).position - first;
    const vec3 b = corner_of(scene, 2, normal).position - first;
    const vec2 s = uvs[vertices_.y] - uvs[vertices_.x];
    const vec2 t = uvs[vertices_.z] - uvs[vertices_.x];
    const vec3 along_u = a * t.y - b * s.y;
    const float scale = 1 / max_component(abs(along_u));
    const vec3 u = along_u * scale;
    const vec3 v = (b * s.x - a * t.x) * scale;
    const vec2 shape = vec2(dot(u, v), length(cross(u, v))) / dot(u, u);
    return shape.y > 1e-6F && shape.y < 1e6F ? shape : vec2(0, 1);
  }

  /// A material's texture here; white if the slot is empty.
  LUCIDA_HD vec4 map(const SceneView& scene, const Material& m, Map slot) const {
    if (!m.has_map(slot)) return vec4(1);
    const TextureView& texture = scene.textures[m.maps[slot]];
    return texture.sample(uv(scene, texture.lookup.uv_set));
  }

  LUCIDA_HD vec4 base_color(const SceneView& scene, const Material& m) const {
    const vec4 color = vec4(m.base_color, m.alpha) * map(scene, m, kBaseColorMap);
    return sphere_ || scene.colors == nullptr ? color : color * interpolate(scene.colors);
  }

  LUCIDA_HD float roughness(const SceneView& scene, const Material& m) const {
    const vec4 finish = map(scene, m, kRoughnessMap);
    return clamp01(m.specular_glossiness ? 1 - (1 - m.roughness) * finish.w : m.roughness * finish.y);
  }

  /// The radiance that leaves in `direction`. It comes from under the clearcoat.
  LUCIDA_HD vec3 emission(const SceneView& scene, const Material& m, vec3 direction) const {
    if (max_component(m.emission) <= 0 || (!m.double_sided && dot(direction, normal) <= 0)) return vec3(0);
    const vec3 radiance = m.emission * vec3(map(scene, m, kEmissionMap));
    if (m.clearcoat <= 0 || max_component(radiance) <= 0) return radiance;
    const float coat = clamp01(m.clearcoat * map(scene, m, kClearcoatMap).x);
    return radiance * (1 - coat * fresnel_dielectric(fabsf(dot(direction, shading_normal(scene))), kCoatIor));
  }

  /// The share of rays that stop here. Spheres are always opaque.
  LUCIDA_HD float opacity(const SceneView& scene, const Material& m) const {
    if (m.alpha_mode == AlphaMode::kOpaque || sphere_) return 1;
    const float alpha = base_color(scene, m).w * map(scene, m, kOpacityMap).x;
    return m.alpha_mode == AlphaMode::kBlend ? clamp01(alpha) : alpha >= m.alpha_cutoff ? 1 : 0;
  }

 private:
  static constexpr float kRounding = 0x1p-24F;

  struct Corner {
    vec3 position;
    vec3 normal;
  };

  /// In the world, with its normal turned to `side`.
  LUCIDA_HD Corner corner_of(const SceneView& scene, int i, vec3 side) const {
    // Reading the face again saves the registers that would hold its vertices all through shading.
    const Vertex vertex = load(&scene.vertices[(&scene.faces[face_].vertices.x)[i]]);
    Corner corner{vertex.position, unpack_direction(vertex.normal)};
    if (instance_ != kNone) {
      const Instance& instance = scene.instances[instance_];
      corner = {instance.to_world.point(corner.position),
                unit_or(instance.to_object.transposed(corner.normal), side)};
    }
    corner.normal *= copysignf(1, dot(corner.normal, side));
    return corner;
  }

  static LUCIDA_HD float handedness(const Affine& a) {
    return copysignf(1, dot(vec3(a.rows[0]), cross(vec3(a.rows[1]), vec3(a.rows[2]))));
  }

  template <class T>
  LUCIDA_HD T interpolate(const T* values) const {
    return weights_.x * values[vertices_.x] + weights_.y * values[vertices_.y] +
           weights_.z * values[vertices_.z];
  }

  LUCIDA_HD void set_sphere(const Sphere& sphere, const Ray& ray, float t) {
    const vec3 centre = sphere.centre_at(ray.time);
    normal = unit_or(ray.origin - centre + t * ray.direction, -ray.direction);
    position = centre + sphere.radius * normal;
    ray_offset = 16 * kRounding * (max_component(abs(centre)) + 2 * sphere.radius);
    area = 4 * kPi * sqr(sphere.radius);
    material = sphere.tag;
  }

  LUCIDA_HD void set_face(const SceneView& scene, const Hit& hit) {
    const Face face = load(&scene.faces[hit.primitive]);
    const Vertex a = load(&scene.vertices[face.vertices.x]);
    const Vertex b = load(&scene.vertices[face.vertices.y]);
    const Vertex c = load(&scene.vertices[face.vertices.z]);
    face_ = hit.primitive;
    vertices_ = face.vertices;
    normals_ = {a.normal, b.normal, c.normal};
    weights_ = {1 - hit.u - hit.v, hit.u, hit.v};
    smooth_ = (face.tag & kSmoothFace) != 0;
    material = face.tag & kMaterialBits;

    vec3 ab = b.position - a.position;
    vec3 ac = c.position - a.position;
    position = a.position + (hit.u * ab + hit.v * ac);
    vec3 magnitude = abs(a.position);
    float side = 1;
    if (instance_ != kNone) {
      const Instance& instance = scene.instances[instance_];
      const Affine& m = instance.to_world;
      position = m.point(position);
      ab = m.vector(ab);
      ac = m.vector(ac);
      const vec3 scaled(dot(abs(vec3(m.rows[0])), magnitude), dot(abs(vec3(m.rows[1])), magnitude),
                        dot(abs(vec3(m.rows[2])), magnitude));
      magnitude = 2.0F * (scaled + abs(m.translation()));
      side = handedness(m);
      material = scene.instance_materials[instance_];
    }
    // In units of the triangle's size, where nothing underflows however small it is.
    const float size = max_component(glm::max(abs(ab), abs(ac)));
    const vec3 perpendicular = cross(ab * (1 / size), ac * (1 / size));
    const float fullness = length(perpendicular);
    normal = fullness > 1e-18F ? perpendicular * (side / fullness) : vec3(0, 1, 0);
    area = 0.5F * fullness * size * size;
    // The position is rounded relative to its coordinates. The triangle test is rounded relative to the
    // triangle's size, and more so the thinner it is.
    ray_offset = 4 * kRounding * (dot(abs(normal), magnitude) + size * (3 + glm::min(1024.0F, 1 / fullness)));
  }

  u32 face_ = 0;
  uvec3 vertices_{0};
  uvec3 normals_{0};
  vec3 weights_{0};
  u32 instance_;
  bool sphere_;
  bool smooth_ = false;
};

}  // namespace lucida::kernels
