#include "kernels/render/light_list.h"

#include "kernels/exec/parallel.h"
#include "kernels/render/surface.h"
#include "kernels/render/texture_set.h"

namespace lucida {
namespace {

/// A textured face that looks dark at all these points is left to the materials' sampling, which still finds
/// it.
constexpr int kTextureProbes = 34;

LightExtent face_extent(const SceneView& view, const Geometry& geometry, u32 face) {
  const Material& material = view.materials[geometry.faces[face].tag & kMaterialBits];
  const int probes = material.has_map(kEmissionMap) ? kTextureProbes : 1;
  LightExtent extent{face, face_bounds(geometry, {face, 1}), {}, 1, 0, material.double_sided};
  for (int i = 0; i < probes; ++i) {
    const auto index = static_cast<float>(i);
    const vec2 at =
        sample_triangle({(index + 0.5F) / static_cast<float>(probes), glm::fract(index * 0.618034F)});
    const Surface surface(view, {{0, at.x, at.y, face}, kNone}, Ray{});
    extent.axis = surface.normal;
    extent.intensity +=
        average(surface.emission(view, material, surface.normal)) * surface.area / static_cast<float>(probes);
  }
  return extent;
}

}  // namespace

LightList list_lights(const SceneData& scene, const FlatScene& flat) {
  const Geometry& geometry = flat.geometry;
  const std::vector<TextureView> textures = host_textures(scene);
  const SceneView view{.vertices = geometry.vertices.data(),
                       .faces = geometry.faces.data(),
                       .uvs = {flat.uvs[0].data(), flat.uvs[1].data()},
                       .materials = scene.materials.data(),
                       .textures = textures.data()};
  std::vector<LightExtent> extents(flat.light_faces);
  parallel_for(extents.size(), [&](std::size_t face) { extents[face] = face_extent(view, geometry, face); });

  const auto add_round = [&extents](const Bounds& bounds, float intensity) {
    extents.push_back({static_cast<u32>(extents.size()), bounds, {0, 1, 0}, -1, intensity, false});
  };
  for (const Ball& ball : geometry.balls) {
    const Material& material = scene.materials[ball.tag];
    add_round(swept_bounds(ball), material.unlit ? 0 : average(material.emission) * kPi * sqr(ball.radius));
  }
  LightList list;
  for (PunctualLight light : scene.lights) {
    light.position -= flat.origin;
    const bool distant = light.kind == PunctualLight::Kind::kDirectional;
    (distant ? list.distant : list.local).push_back(light);
    if (!distant) add_round({light.position, light.position}, average(light.intensity));
  }
  const std::size_t count = extents.size();
  list.tree = build_light_tree(std::move(extents), count);
  return list;
}

}  // namespace lucida
