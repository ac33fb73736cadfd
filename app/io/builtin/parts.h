// The shapes and materials that built-in scenes are put together from.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "app/scene/scene.h"

namespace lucida::io::builtin {

/// The square from (-1, 0, -1) to (1, 0, 1), facing up, with UVs from 0 to `repeats`.
kernels::Mesh square(float repeats = 1);
/// The cube from (-1, 0, -1) to (1, 2, 1).
kernels::Mesh block();
/// A smooth surface that closes on itself both ways, like a torus. `point` has period 2 pi in each angle, and
/// the cross product of its derivatives by the first and the second points outwards.
kernels::Mesh closed_surface(ivec2 steps, const std::function<vec3(float, float)>& point);
/// A flat-shaded solid of revolution about +Y. `profile` holds (radius, height) from bottom to top.
kernels::Mesh lathe(std::span<const vec2> profile, u32 sides);
/// With normals by the faces' areas, so a long wall stays flat up to a small rounded edge.
kernels::Mesh smoothed(kernels::Mesh mesh);

kernels::Material matte(vec3 color);
kernels::Material lacquer(vec3 color, float roughness);
kernels::Material metal(vec3 color, float roughness);
kernels::Material glass(vec3 absorption = vec3(0), float roughness = 0);
/// Polished, with another index than that of glass.
kernels::Material clear_solid(float ior, vec3 absorption = vec3(0));

/// Scales, turns about +Y by `degrees`, then moves to `position`.
glm::mat4 placed(vec3 position, vec3 scale = vec3(1), float degrees = 0);

/// A model whose root has no name yet, and nothing under it.
scene::Scene empty_scene(std::string environment, scene::NamedCamera view);

Id<scene::NamedMaterial> add_material(scene::Scene& scene, std::string name,
                                      const kernels::Material& material);
/// Returns the texture's index.
u32 add_texture(scene::Scene& scene, Image8 image, bool srgb);
/// Each adds a child of the root. A sphere is named after its material.
void add_instance(scene::Scene& scene, std::string name, Id<kernels::Mesh> mesh,
                  Id<scene::NamedMaterial> material, const glm::mat4& transform = glm::mat4(1));
void add_light(scene::Scene& scene, std::string name, const scene::Light& light);
void add_sphere(scene::Scene& scene, vec3 centre, const scene::SphereInstance& sphere);

}  // namespace lucida::io::builtin
