#include "kernels/integrator/device_scene.h"

#include <algorithm>

#include "kernels/exec/mirror.h"
#include "kernels/integrator/staging.h"
#include "kernels/texture/texture_set.h"

namespace lucida {

/// The host's arrays that view_ shows, and a GPU's copies of them.
struct DeviceScene::Storage {
  template <class T>
  struct Mirrored {
    std::vector<T> host;
    Buffer<T> copy;

    View<const T> set(const Device& device, std::vector<T> values) {
      host = std::move(values);
      return mirror(device, host, copy);
    }
  };

  const SceneData& scene;
  TextureSet textures;
  /// Its geometry is the accelerator's now.
  FlatScene flat;
  Buffer<vec2> uvs[2];
  Buffer<vec4> tangents;
  Buffer<vec4> colors;
  Buffer<FacetAlbedo> tables;

  Mirrored<Material> materials;
  Mirrored<u32> placement_materials;
  Mirrored<PunctualLight> distant_lights;
  LightSources light_sources;
  LightLister light_lister;
  Buffer<PunctualLight> local_lights;
  Mirrored<Emitter> emitters;
  Mirrored<LightNode> light_nodes;
  Mirrored<u32> light_trails;
};

DeviceScene::DeviceScene(const Device& device, const SceneData& scene, const Arrangement& arrangement)
    : device_(device), storage_(new Storage{scene, {device, scene}, flatten(scene)}) {
  FlatScene& flat = storage_->flat;
  accelerator_ = make_accelerator(device, std::move(flat.geometry));
  view_ = {.vertices = accelerator_->vertices().data,
           .faces = accelerator_->faces().data,
           .uvs = {mirror(device, flat.uvs[0], storage_->uvs[0]).data,
                   mirror(device, flat.uvs[1], storage_->uvs[1]).data},
           .tangents = mirror(device, flat.tangents, storage_->tangents).data,
           .colors = mirror(device, flat.colors, storage_->colors).data,
           .textures = storage_->textures.view().data};
  origin_ = flat.origin;
  rearrange(arrangement);
}

DeviceScene::~DeviceScene() = default;

void DeviceScene::rearrange(const Arrangement& arrangement) {
  Storage& kept = *storage_;
  Staging staging = stage(kept.scene, kept.flat, arrangement);
  std::vector<TagChange> changes;
  for (std::size_t shape = 0; shape < staging.tags.size(); ++shape) {
    const u32 bits = staging.tags[shape] ^ kept.flat.tags[shape];
    if (bits != 0) changes.push_back({accelerator_->geometry().shapes[shape], bits});
  }
  kept.flat.tags = std::move(staging.tags);
  accelerator_->rearrange(changes, std::move(staging.placements), std::move(staging.balls));
  view_.instances = accelerator_->instances().data;
  view_.spheres = accelerator_->spheres();
  view_.instance_materials =
      kept.placement_materials.set(device_, std::move(staging.placement_materials)).data;

  view_.materials = kept.materials.set(device_, arrangement.materials).data;
  if (view_.tables.entries == nullptr && std::ranges::any_of(arrangement.materials, needs_tables))
    view_.tables = {mirror(device_, albedo_table_entries(), kept.tables).data};
  lights_.distant = kept.distant_lights.set(device_, std::move(staging.distant_lights));
  if (staging.lights != kept.light_sources) relight(std::move(staging.lights));

  const Bounds bounds = kept.flat.bounds(arrangement);
  view_.centre = Bounds{bounds.lo - origin_, bounds.hi - origin_}.centre();
  view_.radius = bounds.radius();
  face_flags_ = staging.face_flags & (arrangement.lights.empty() ? ~kClearFace : kFaceFlags);
  layered_ = std::ranges::any_of(arrangement.materials, needs_all_features);
  moving_ = staging.moving;
}

void DeviceScene::relight(LightSources sources) {
  Storage& kept = *storage_;
  const Geometry& geometry = accelerator_->geometry();
  const std::vector<TextureView> textures = host_textures(kept.scene);
  const auto data_or_null = [](const std::vector<vec2>& uvs) { return uvs.empty() ? nullptr : uvs.data(); };
  const SceneView host{.vertices = geometry.vertices.data(),
                       .faces = geometry.faces.data(),
                       .instances = geometry.instances.data(),
                       .instance_materials = kept.placement_materials.host.data(),
                       .uvs = {data_or_null(kept.flat.uvs[0]), data_or_null(kept.flat.uvs[1])},
                       .textures = textures.data()};
  LightList list = kept.light_lister.list(sources, host, geometry.shapes);
  lights_.emitters = kept.emitters.set(device_, std::move(list.emitters));
  lights_.tree = {kept.light_nodes.set(device_, std::move(list.tree.nodes)).data,
                  kept.light_trails.set(device_, std::move(list.tree.trails)).data};
  kept.light_sources = std::move(sources);
  lights_.local = mirror(device_, kept.light_sources.punctual, kept.local_lights).data;
}

RenderView DeviceScene::view(const Camera& camera, ivec2 size, const EnvironmentView& environment,
                             const IntegratorSettings& settings) const {
  return make_render_view({view_, lights_, origin_, face_flags_, layered_, moving_}, camera, size,
                          environment, settings);
}

}  // namespace lucida
