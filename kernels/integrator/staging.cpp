#include "kernels/integrator/staging.h"

#include <algorithm>
#include <optional>

#include <glm/matrix.hpp>

#include "kernels/core/error.h"
#include "kernels/geometry/face_filter.h"

namespace lucida {
namespace {

/// A shared mesh with more emissive faces than this over all its uses is found by chance alone.
constexpr std::size_t kMaxSharedLightFaces = 1 << 18;
/// The thickness, as a share of its width, that a mesh keeps when a scale of zero squashes it.
constexpr double kLeastThickness = 1e-6;

bool emits(const Material& m) { return max_component(m.emission) > 0 && !m.unlit; }

void check(const SceneData& scene, const Arrangement& arrangement) {
  if (!std::ranges::equal(scene.instances, arrangement.instances, {}, &SceneInstance::mesh,
                          &SceneInstance::mesh))
    throw Error("the edits are those of a scene with other objects");
  const auto lacks_material = [&](const auto& object) {
    return object.material >= arrangement.materials.size();
  };
  if (std::ranges::any_of(arrangement.instances, lacks_material) ||
      std::ranges::any_of(arrangement.spheres, lacks_material))
    throw Error("an object has a material that the scene lacks");
  for (const Material& material : arrangement.materials) {
    for (u32 map = 0; map < kMapCount; ++map) {
      if (material.has_map(static_cast<Map>(map)) && material.maps[map] >= scene.textures.size())
        throw Error("a material has a texture that the scene lacks");
    }
  }
}

/// Nothing if the transform leaves the shape no area.
std::optional<Instance> placement_of(glm::dmat4 transform, vec3 motion, u32 shape) {
  const glm::dmat3 linear(transform);
  const glm::dmat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]),
                             cross(linear[0], linear[1]));
  const auto size = [](const glm::dmat3& m) { return std::max({length(m[0]), length(m[1]), length(m[2])}); };
  if (std::abs(determinant(linear)) < 1e-12 * size(linear) * size(cofactors)) {
    // Rays need an inverse. The cofactors take the axis that was lost to the normal of what is left.
    const glm::dmat3 thickness = cofactors * (kLeastThickness * size(linear) / size(cofactors));
    for (int axis = 0; axis < 3; ++axis) transform[axis] += glm::dvec4(thickness[axis], 0);
  }
  const Instance placement{top_rows(transform), top_rows(inverse(transform)), motion, shape};
  const bool usable =
      is_finite(placement.to_world.point(vec3(1))) && is_finite(placement.to_object.point(vec3(1)));
  return usable ? std::optional(placement) : std::nullopt;
}

void stage_instances(const SceneData& scene, const FlatScene& flat, const Arrangement& arrangement,
                     Staging& staging) {
  std::vector<std::size_t> emissive_uses(scene.meshes.size());
  for (const SceneInstance& instance : arrangement.instances) {
    if (!instance.hidden && emits(arrangement.materials[instance.material])) ++emissive_uses[instance.mesh];
  }
  staging.tags.resize(flat.tags.size());
  for (std::size_t i = 0; i < arrangement.instances.size(); ++i) {
    const SceneInstance& instance = arrangement.instances[i];
    const Material& material = arrangement.materials[instance.material];
    const u32 shape = flat.shapes[i];
    const bool baked = shape < flat.baked_shapes;
    const bool at_home = baked && !instance.hidden && instance.motion == vec3(0) &&
                         instance.transform == scene.instances[i].transform;
    if (baked) staging.tags[shape] = at_home ? instance.material : kMaskedFace;
    if (instance.hidden) continue;

    EmissiveShape light{shape,
                        kNone,
                        {},
                        material.emission,
                        material.has_map(kEmissionMap) ? material.maps[kEmissionMap] : kNone,
                        material.double_sided};
    if (!at_home) {
      glm::dmat4 transform = flat.transform(instance);
      if (baked) transform *= inverse(flat.transform(scene.instances[i]));
      const std::optional<Instance> placement = placement_of(transform, instance.motion, shape);
      if (!placement) continue;
      light.instance = static_cast<u32>(staging.placements.size());
      light.place = staging.placements.emplace_back(*placement);
      staging.placement_materials.push_back(instance.material);
    }
    staging.tags[shape] |= face_flags(material);
    staging.face_flags |= face_flags(material);
    staging.moving |= instance.motion != vec3(0);
    const std::size_t uses = emissive_uses[instance.mesh];
    if (emits(material) &&
        (uses == 1 || uses * scene.meshes[instance.mesh].triangles.size() <= kMaxSharedLightFaces))
      staging.lights.shapes.push_back(light);
  }
}

}  // namespace

Staging stage(const SceneData& scene, const FlatScene& flat, const Arrangement& arrangement) {
  check(scene, arrangement);
  Staging staging;
  stage_instances(scene, flat, arrangement, staging);
  for (const SceneSphere& sphere : arrangement.spheres) {
    if (sphere.hidden) continue;
    const Sphere ball{sphere.centre - flat.origin, sphere.radius, sphere.motion, sphere.material};
    const Material& material = arrangement.materials[sphere.material];
    if (emits(material))
      staging.lights.spheres.push_back({static_cast<u32>(staging.balls.size()), ball, material.emission});
    staging.balls.push_back(ball);
    staging.moving |= sphere.motion != vec3(0);
  }
  for (PunctualLight light : arrangement.lights) {
    light.position -= flat.origin;
    (light.kind == PunctualLight::Kind::kDirectional ? staging.distant_lights : staging.lights.punctual)
        .push_back(light);
  }
  return staging;
}

}  // namespace lucida
