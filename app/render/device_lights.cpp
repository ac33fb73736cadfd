#include "app/render/device_lights.h"

#include <algorithm>

namespace lucida::render {
namespace {

/// A shared mesh with more emissive faces than this over all its uses is found by chance alone.
constexpr std::size_t kMaxSharedLightFaces = 1 << 18;

}  // namespace

void DeviceLights::set_emitter(Id<scene::Node> node, u32 material, bool deforms) {
  emissive_[node] = {material, deforms};
  stale_ = true;
}

void DeviceLights::set_analytic(Id<scene::Node> node, const kernels::AnalyticLight& light) {
  analytic_[node] = light;
  stale_ = true;
}

void DeviceLights::erase(Id<scene::Node> node) {
  stale_ |= emissive_.erase(node) + analytic_.erase(node) > 0;
}

std::vector<Id<scene::Node>> DeviceLights::panel_nodes() const {
  std::vector<Id<scene::Node>> nodes;
  for (const auto& [node, light] : analytic_) {
    if (light.is_panel()) nodes.push_back(node);
  }
  return nodes;
}

void DeviceLights::forget_colors() {
  lister_ = {};
  stale_ = true;
}

void DeviceLights::list_emitters(const kernels::GeometryLayout& layout, const DeviceMaterials& materials,
                                 kernels::LightSources& sources) const {
  std::unordered_map<u32, std::size_t> uses;
  for (const auto& [node, emissive] : emissive_) {
    const std::optional<kernels::StoredObject> stored = layout.find(node.index);
    if (!stored) continue;
    const kernels::Material& material = materials[emissive.material];
    if (stored->sphere != kNone) {
      const kernels::Sphere& sphere = layout.accelerator().geometry().host().spheres[stored->sphere];
      sources.spheres.push_back({stored->sphere, sphere, material.emission});
      continue;
    }
    sources.meshes.push_back(
        {stored->faces, stored->instance, material.emission,
         material.has_map(kernels::kEmissionMap) ? material.maps[kernels::kEmissionMap] : kNone,
         material.double_sided});
    ++uses[stored->faces.first];
  }
  std::erase_if(sources.meshes, [&uses](const kernels::EmissiveMesh& mesh) {
    const std::size_t count = uses[mesh.faces.first];
    return count > 1 && count * mesh.faces.count > kMaxSharedLightFaces;
  });
  std::ranges::sort(sources.spheres, {}, &kernels::EmissiveSphere::index);
}

const kernels::LightsView& DeviceLights::update(kernels::GeometryLayout& layout,
                                                const DeviceMaterials& materials) {
  if (!std::exchange(stale_, false)) return view_;
  kernels::LightSources sources;
  list_emitters(layout, materials, sources);
  std::vector<kernels::AnalyticLight> distant;
  for (auto [node, light] : analytic_) {
    light.position -= layout.origin();
    (light.kind == kernels::AnalyticLight::Kind::kDirectional ? distant : sources.local).push_back(light);
  }
  const auto sized_first = [](std::vector<kernels::AnalyticLight>& lights) {
    const auto rest = std::ranges::stable_partition(lights, [](const auto& light) { return light.size > 0; });
    return static_cast<u32>(lights.size() - rest.size());
  };
  const u32 panels = sized_first(sources.local);
  const u32 sun_discs = sized_first(distant);
  std::vector<u32> deformed;
  for (const auto& [node, emissive] : emissive_) {
    if (emissive.deforms && layout.find(node.index)) deformed.push_back(node.index);
  }
  kernels::SceneView host = layout.host_view(deformed);
  host.textures = materials.host_textures();
  kernels::LightList list = lister_.list(sources, host);

  const auto upload = [this]<class T>(Mirrored<T>& array, std::vector<T>& values) {
    array.assign(std::move(values));
    return array.update(device_);
  };
  view_ = {{upload(nodes_, list.tree.nodes).data, upload(trails_, list.tree.trails).data},
           upload(emitters_, list.emitters),
           upload(local_, sources.local),
           upload(distant_, distant),
           panels,
           sun_discs};
  return view_;
}

}  // namespace lucida::render
