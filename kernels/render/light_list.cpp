#include "kernels/render/light_list.h"

#include <algorithm>

#include "kernels/exec/parallel.h"
#include "kernels/render/surface.h"

namespace lucida {
namespace {

/// A textured face that looks dark at all these points is left to the materials' sampling, which still finds
/// it.
constexpr int kTextureProbes = 34;

Bounds emitter_bounds(const SceneView& view, Emitter face) {
  Bounds box;
  for (int corner = 0; corner < 3; ++corner) {
    const vec3 p = view.vertices[view.faces[face.primitive].vertices[corner]].position;
    box.grow(face.placement == kNone ? Bounds{p, p} : swept_bounds(view.placements[face.placement], {p, p}));
  }
  return box;
}

LightExtent face_extent(const SceneView& view, const Material& material, Emitter face, u32 light) {
  const int probes = material.has_map(kEmissionMap) ? kTextureProbes : 1;
  LightExtent extent{light, emitter_bounds(view, face), {}, 1, 0, material.double_sided};
  for (int i = 0; i < probes; ++i) {
    const auto index = static_cast<float>(i);
    const vec2 at =
        sample_triangle({(index + 0.5F) / static_cast<float>(probes), glm::fract(index * 0.618034F)});
    const Surface surface(view, {{0, at.x, at.y, face.primitive}, face.placement}, Ray{});
    extent.axis = surface.normal;
    extent.intensity +=
        average(surface.emission(view, material, surface.normal)) * surface.area / static_cast<float>(probes);
  }
  return extent;
}

}  // namespace

LightList list_lights(const LightSources& sources, const SceneView& host,
                      const std::vector<FaceRange>& shapes) {
  // In the order of Emitter::key(): placements, then the world's faces, then spheres.
  std::vector<const EmissiveShape*> ordered;
  for (const EmissiveShape& source : sources.shapes) ordered.push_back(&source);
  std::ranges::sort(ordered, {}, [&](const EmissiveShape* source) {
    return Emitter{shapes[source->shape].first, source->placement}.key();
  });

  LightList list;
  std::vector<const Material*> materials;
  for (const EmissiveShape* source : ordered) {
    const FaceRange faces = shapes[source->shape];
    for (u32 i = 0; i < faces.count; ++i) list.emitters.push_back({faces.first + i, source->placement});
    materials.resize(list.emitters.size(), &source->material);
  }
  std::vector<LightExtent> extents(list.emitters.size());
  parallel_for(extents.size(),
               [&](std::size_t i) { extents[i] = face_extent(host, *materials[i], list.emitters[i], i); });

  const auto add_round = [&extents](const Bounds& bounds, float intensity) {
    extents.push_back({static_cast<u32>(extents.size()), bounds, {0, 1, 0}, -1, intensity, false});
  };
  for (const EmissiveBall& source : sources.balls) {
    list.emitters.push_back({source.index | kSphereBit, kNone});
    add_round(swept_bounds(source.ball), average(source.emission) * kPi * sqr(source.ball.radius));
  }
  for (const PunctualLight& light : sources.punctual)
    add_round({light.position, light.position}, average(light.intensity));
  const std::size_t count = extents.size();
  list.tree = build_light_tree(std::move(extents), count);
  return list;
}

}  // namespace lucida
