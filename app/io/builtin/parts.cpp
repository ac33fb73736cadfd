#include "app/io/builtin/parts.h"

#include <glm/ext/matrix_transform.hpp>

namespace lucida::io::builtin {
namespace {

constexpr Id<scene::Model> kModel{0};
constexpr Id<scene::Node> kRoot{0};

void add_leaf(scene::Scene& scene, scene::Node&& node) {
  node.parent = kRoot;
  node.model = kModel;
  node.origin = {scene.nodes.end_index()};
  scene.nodes.add(std::move(node));
}

void add_quad(kernels::Mesh& mesh, u32 a, u32 b, u32 c, u32 d) {
  mesh.triangles.emplace_back(a, b, c);
  mesh.triangles.emplace_back(a, c, d);
}

float angle(u32 step, u32 steps) { return 2 * kPi * static_cast<float>(step) / static_cast<float>(steps); }

}  // namespace

kernels::Mesh square(float repeats) {
  kernels::Mesh mesh;
  mesh.positions = {{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}};
  mesh.uvs[0] = {{0, 0}, {0, repeats}, {repeats, repeats}, {repeats, 0}};
  add_quad(mesh, 0, 1, 2, 3);
  return mesh;
}

kernels::Mesh block() {
  kernels::Mesh mesh;
  mesh.positions = {{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1},
                    {-1, 2, -1}, {-1, 2, 1}, {1, 2, 1}, {1, 2, -1}};
  add_quad(mesh, 3, 2, 1, 0);
  add_quad(mesh, 4, 5, 6, 7);
  for (u32 i = 0; i < 4; ++i) add_quad(mesh, i, (i + 1) % 4, 4 + (i + 1) % 4, 4 + i);
  return mesh;
}

kernels::Mesh closed_surface(ivec2 steps, const std::function<vec3(float, float)>& point) {
  const u32 rings = steps.x;
  const u32 sides = steps.y;
  const auto index = [=](u32 i, u32 j) { return i % rings * sides + j % sides; };
  kernels::Mesh mesh;
  for (u32 i = 0; i < rings; ++i) {
    for (u32 j = 0; j < sides; ++j) mesh.positions.push_back(point(angle(i, rings), angle(j, sides)));
  }
  for (u32 i = 0; i < rings; ++i) {
    for (u32 j = 0; j < sides; ++j) {
      const vec3 along = mesh.positions[index(i + 1, j)] - mesh.positions[index(i + rings - 1, j)];
      const vec3 around = mesh.positions[index(i, j + 1)] - mesh.positions[index(i, j + sides - 1)];
      mesh.normals.push_back(normalize(cross(along, around)));
      add_quad(mesh, index(i, j), index(i + 1, j), index(i + 1, j + 1), index(i, j + 1));
    }
  }
  return mesh;
}

kernels::Mesh lathe(std::span<const vec2> profile, u32 sides) {
  kernels::Mesh mesh;
  for (const vec2 p : profile) {
    for (u32 j = 0; j < sides; ++j) {
      mesh.positions.emplace_back(p.x * std::sin(angle(j, sides)), p.y, p.x * std::cos(angle(j, sides)));
    }
  }
  for (u32 ring = 0; ring + 1 < profile.size(); ++ring) {
    for (u32 j = 0; j < sides; ++j) {
      const u32 a = ring * sides + j;
      const u32 b = ring * sides + (j + 1) % sides;
      // A ring on the axis is a single point, where half of each quad has no area.
      if (profile[ring].x > 0) mesh.triangles.emplace_back(a, b, b + sides);
      if (profile[ring + 1].x > 0) mesh.triangles.emplace_back(a, b + sides, a + sides);
    }
  }
  return mesh;
}

kernels::Mesh smoothed(kernels::Mesh mesh) {
  mesh.normals.assign(mesh.positions.size(), vec3(0));
  for (const uvec3 t : mesh.triangles) {
    const vec3 face =
        cross(mesh.positions[t.y] - mesh.positions[t.x], mesh.positions[t.z] - mesh.positions[t.x]);
    for (int corner = 0; corner < 3; ++corner) mesh.normals[t[corner]] += face;
  }
  for (vec3& normal : mesh.normals) normal = kernels::unit_or_zero(normal);
  return mesh;
}

kernels::Material matte(vec3 color) { return {.base_color = color}; }

kernels::Material lacquer(vec3 color, float roughness) {
  return {.base_color = color, .specular = 1, .roughness = roughness};
}

kernels::Material metal(vec3 color, float roughness) {
  return {.base_color = color, .metallic = 1, .specular = 1, .roughness = roughness};
}

kernels::Material glass(vec3 absorption, float roughness) {
  return {.base_color = vec3(1),
          .specular = 1,
          .roughness = roughness,
          .transmission = 1,
          .solid = true,
          .medium = {.absorption = absorption}};
}

kernels::Material clear_solid(float ior, vec3 absorption) {
  kernels::Material material = glass(absorption);
  material.ior = ior;
  return material;
}

glm::mat4 placed(vec3 position, vec3 scale, float degrees) {
  const glm::mat4 moved = glm::translate(glm::mat4(1), position);
  return glm::scale(glm::rotate(moved, glm::radians(degrees), vec3(0, 1, 0)), scale);
}

scene::Scene empty_scene(std::string environment, scene::NamedCamera view) {
  scene::Scene scene;
  scene.models.add({.root = kRoot, .views = {std::move(view)}, .environment = std::move(environment)});
  scene.nodes.add({.model = kModel, .origin = kRoot});
  return scene;
}

Id<scene::NamedMaterial> add_material(scene::Scene& scene, std::string name,
                                      const kernels::Material& material) {
  return scene.materials.add({std::move(name), material, {scene.materials.end_index()}});
}

u32 add_texture(scene::Scene& scene, Image8 image, bool srgb) {
  return scene.textures.add({.image = scene.images.add(std::move(image)).index, .srgb = srgb}).index;
}

void add_instance(scene::Scene& scene, std::string name, Id<kernels::Mesh> mesh,
                  Id<scene::NamedMaterial> material, const glm::mat4& transform) {
  add_leaf(scene, {.name = std::move(name),
                   .local = glm::dmat4(transform),
                   .content = scene::MeshInstance{mesh, material}});
}

void add_light(scene::Scene& scene, std::string name, const scene::Light& light) {
  add_leaf(scene, {.name = std::move(name), .content = light});
}

void add_sphere(scene::Scene& scene, vec3 centre, const scene::SphereInstance& sphere) {
  add_leaf(scene, {.name = scene.materials[sphere.material].name,
                   .local = glm::translate(glm::dmat4(1), glm::dvec3(centre)),
                   .content = sphere});
}

}  // namespace lucida::io::builtin
