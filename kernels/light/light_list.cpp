#include "kernels/light/light_list.h"

#include <algorithm>

#include "kernels/exec/parallel.h"
#include "kernels/geometry/surface.h"

namespace lucida::kernels {
namespace {

/// A textured face that looks dark at all these points is left to the materials' sampling, which still finds
/// it.
constexpr int kTextureProbes = 34;

/// A spot is dark outside its cone. This much more allows for rounding.
constexpr float kCosSpotMargin = 0.9999F;

Bounds emitter_bounds(const SceneView& view, Emitter face) {
  Bounds box;
  for (int corner = 0; corner < 3; ++corner) {
    const vec3 p = view.vertices[view.faces[face.primitive].vertices[corner]].position;
    box.grow(face.instance == kNone ? Bounds{p, p}
                                    : transformed_bounds(view.instances[face.instance].to_world, {p, p}));
  }
  return box;
}

std::vector<vec3> mean_colors(const SceneView& view, FaceRange faces, const TextureView& texture) {
  std::vector<vec3> colors(faces.count, vec3(0));
  parallel_for(faces.count, [&](std::size_t face) {
    for (int i = 0; i < kTextureProbes; ++i) {
      const vec2 at = sample_triangle(lattice_point(i, kTextureProbes));
      const Surface surface(view, {{0, at.x, at.y, faces.first + static_cast<u32>(face)}, kNone}, Ray{});
      colors[face] += vec3(texture.sample(surface.uv(view, texture.lookup.uv_set))) / float{kTextureProbes};
    }
  });
  return colors;
}

}  // namespace

LightList LightLister::list(const LightSources& sources, const SceneView& host) {
  // In the order of Emitter::key(): instances, then the world's faces, then spheres.
  std::vector<EmissiveMesh> ordered = sources.meshes;
  std::ranges::sort(ordered, {}, [&](const EmissiveMesh& source) {
    return Emitter{source.faces.first, source.instance}.key();
  });

  LightList list;
  std::vector<LightExtent> extents;
  for (const EmissiveMesh& source : ordered) {
    const FaceRange faces = source.faces;
    const vec3* colors = nullptr;
    if (source.texture != kNone) {
      std::vector<vec3>& known = mean_colors_[{faces.first, source.texture}];
      if (known.empty()) known = mean_colors(host, faces, host.textures[source.texture]);
      colors = known.data();
    }
    for (u32 i = 0; i < faces.count; ++i) {
      const float radiance = average(colors == nullptr ? source.emission : source.emission * colors[i]);
      if (!(radiance > 0)) continue;
      extents.push_back({static_cast<u32>(extents.size()), {}, {}, 1, radiance, source.two_sided});
      list.emitters.push_back({faces.first + i, source.instance});
    }
  }
  parallel_for(extents.size(), [&](std::size_t i) {
    const Emitter face = list.emitters[i];
    const Surface surface(host, {{0, 0, 0, face.primitive}, face.instance}, Ray{});
    extents[i].bounds = emitter_bounds(host, face);
    extents[i].axis = surface.normal;
    extents[i].intensity *= surface.area;
  });

  const auto add_round = [&extents](const Bounds& bounds, float intensity) {
    extents.push_back(
        {static_cast<u32>(extents.size()), bounds, {0, 1, 0}, -1, LightExtent::kEveryWay * intensity, false});
  };
  for (const EmissiveSphere& source : sources.spheres) {
    list.emitters.push_back({source.index | kSphereBit, kNone});
    add_round(swept_bounds(source.sphere), average(source.emission) * kPi * sqr(source.sphere.radius));
  }
  for (const AnalyticLight& light : sources.local) {
    if (light.is_panel()) {
      const vec3 reach = abs(light.tangent) * light.half_extent.x +
                         abs(cross(light.direction, light.tangent)) * light.half_extent.y;
      extents.push_back({static_cast<u32>(extents.size()),
                         {light.position - reach, light.position + reach},
                         light.direction,
                         1,
                         average(light.intensity),
                         false,
                         light.cos_outer});
      continue;
    }
    add_round({light.position, light.position}, average(light.intensity));
    if (light.kind != AnalyticLight::Kind::kSpot) continue;
    extents.back().intensity = average(light.intensity);
    extents.back().axis = light.direction;
    extents.back().cos_spread = light.cos_outer;
    extents.back().cos_emission = kCosSpotMargin;
  }
  list.tree = build_light_tree(std::move(extents));
  return list;
}

}  // namespace lucida::kernels
