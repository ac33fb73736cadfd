#include "kernels/render/device_scene.h"

#include <algorithm>

#include "kernels/render/integrator.h"
#include "kernels/render/light_list.h"

namespace lucida {
namespace {

bool is_dense(const Medium& medium) { return max_component(medium.absorption + medium.scattering) > 0; }

bool needs_all_features(const Material& m) {
  return m.clearcoat > 0 || max_component(m.sheen_color) > 0 || m.anisotropy > 0 || m.iridescence > 0 ||
         m.diffuse_transmission > 0 || (m.solid && (m.dispersion > 0 || is_dense(m.medium)));
}

bool needs_tables(const Material& m) {
  return m.metallic > 0 || m.specular > 0 || m.transmission > 0 || needs_all_features(m);
}

}  // namespace

template <class T>
View<const T> DeviceScene::keep(const std::vector<T>& host) {
  const auto buffer = std::make_shared<Buffer<T>>(device_, host);
  buffers_.push_back(buffer);
  return buffer->view();
}

DeviceScene::DeviceScene(const Device& device, const SceneData& scene)
    : device_(device), textures_(device, scene) {
  FlatScene flat = flatten(scene);
  const LightList lights = list_lights(scene, flat);
  accelerator_ = std::make_unique<Accelerator>(device, std::move(flat.geometry));
  const bool tables = std::ranges::any_of(scene.materials, needs_tables);
  view_ = {.vertices = accelerator_->vertices().data,
           .faces = accelerator_->faces().data,
           .placements = accelerator_->placements().data,
           .placement_materials = keep(flat.placement_materials).data,
           .balls = accelerator_->balls(),
           .uvs = {keep(flat.uvs[0]).data, keep(flat.uvs[1]).data},
           .tangents = keep(flat.tangents).data,
           .colors = keep(flat.colors).data,
           .materials = keep(scene.materials).data,
           .textures = textures_.view().data,
           .tables = {tables ? keep(albedo_table_entries()).data : nullptr},
           .light_tree = {keep(lights.tree.nodes).data, keep(lights.tree.trails).data},
           .light_faces = flat.light_faces,
           .local_lights = keep(lights.local).data,
           .distant_lights = keep(lights.distant),
           .centre = flat.bounds.centre(),
           .radius = flat.bounds.radius()};
  origin_ = flat.origin;
  face_flags_ = flat.face_flags & (scene.lights.empty() ? ~kClearFace : kFaceFlags);
  layered_ = std::ranges::any_of(scene.materials, needs_all_features);
  const auto moves = [](const auto& object) { return object.motion != vec3(0); };
  moving_ = std::ranges::any_of(scene.instances, moves) || std::ranges::any_of(scene.spheres, moves);
}

RenderView DeviceScene::view(const Camera& camera, ivec2 size, const EnvironmentView& environment,
                             const RenderSettings& settings) const {
  const bool clay = settings.clay >= 0;
  Camera shot = camera;
  if (!moving_) shot.shutter = 0;

  vec3 kinds(environment.sampled() && max_component(environment.scale) > 0,
             !clay && !view_.distant_lights.empty(), !clay && view_.light_tree.nodes != nullptr);
  kinds = settings.light_sampling ? kinds / glm::max(kinds.x + kinds.y + kinds.z, 1.0F) : vec3(0);
  const u32 flags = clay ? 0 : face_flags_;
  RenderSettings local = settings;
  if (clay) local.fog = {};
  // A little lower than asked, so that a model's own floor lies on it rather than in it.
  local.ground.height -= origin_.y + 1e-4F * view_.radius;
  const bool grounded = settings.ground.mode != Ground::Mode::kOff;
  return {.scene = view_,
          .environment = environment,
          .settings = local,
          .lens = Lens(shot, size, origin_),
          .light_odds = {kinds.x, kinds.y, kinds.z},
          .features = clay && !grounded                                ? Features::kClay
                      : grounded || layered_ || is_dense(settings.fog) ? Features::kAll
                                                                       : Features::kBasic,
          .camera_flags = flags & (kCutoutFace | kCulledFace),
          .bounce_flags = flags & kCutoutFace,
          .shadow_flags = flags & (kCutoutFace | kClearFace)};
}

}  // namespace lucida
