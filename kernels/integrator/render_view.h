// All that the kernels know of a render, passed by value.
#pragma once

#include "kernels/camera/lens.h"
#include "kernels/guiding/guiding_cache.h"
#include "kernels/integrator/interior.h"
#include "kernels/integrator/settings.h"
#include "kernels/light/lights.h"
#include "kernels/photon/photon_aim.h"
#include "kernels/photon/photon_map.h"

namespace lucida::kernels {

/// How much of the material model a render needs. Each has its own kernel, so simple scenes stay fast.
/// For the same reason, the code that gathers photons is compiled in only with kPhotons.
enum class Features {
  kClay,
  /// Diffuse, metal, glass, emission and their textures.
  kBasic,
  /// Also fog. With photons, and in a GPU's tail, kAll stands in for it.
  kFog,
  /// Also the other layers, dispersion, media in solids, solids that touch, the ground, and rays that meet
  /// panels or suns.
  kAll
};

/// What a path has met, as far as that decides which code shades it.
enum class ShadingClass : u32 {
  kMiss,
  kMatte,
  kGlossy,
  kMetal,
  kGlass,
  // These need Features::kAll.
  kLayered,
  /// Also a ray that meets a panel or a sun.
  kGround,
  /// Anything, from within a solid that may hold a medium.
  kMedium
};

/// Where a camera may be inside a solid.
struct Vessel {
  Bounds bounds;
  u32 material;
};

struct RenderView {
  SceneView scene;
  LightsView lights;
  EnvironmentView environment;
  IntegratorSettings settings;
  Lens lens;
  LightProbabilities light_probabilities;
  Features features;
  /// The kFaceFlags that count for camera rays, later rays and shadow rays.
  u32 camera_flags;
  u32 bounce_flags;
  u32 shadow_flags;
  GuidingCache guiding_cache;
  /// By material; see shading_key().
  const u8* material_keys;
  /// As in RenderScene.
  View<const Bounds> casters;
  View<const Vessel> vessels;
  /// Where camera rays start.
  Interior camera_interior;
  PhotonMap photons;
  PhotonAim photon_aim;
  /// The pass's photons over its samples; 0 if there are none.
  float photons_per_sample;

  /// It has Features::kAll, but only some classes of vertex need them.
  LUCIDA_HD bool mixes_features() const {
    return features == Features::kAll && settings.clay < 0 && settings.fog.is_vacuum();
  }
  LUCIDA_HD bool has_photons() const { return photons_per_sample > 0; }
  LUCIDA_HD bool samples_lights() const {
    return light_probabilities.environment + light_probabilities.distant + light_probabilities.tree > 0;
  }
};

/// Paths carry radiance over the square of the index, so light that starts inside a solid counts for less.
LUCIDA_HD float radiance_scale(const SceneView& scene, u32 solid) {
  return solid == 0 ? 1 : 1 / sqr(glm::max(scene.materials[solid - 1].ior, 1.0F));
}

/// A scene on a Device, and what of the renderer it needs.
struct RenderScene {
  SceneView scene{};
  LightsView lights{};
  const u8* material_keys = nullptr;
  /// In host memory: around the objects whose material casts_caustics(), and the solids.
  View<const Bounds> casters;
  View<const Vessel> vessels;
  /// The sphere around all but the lamps, with the radius in w.
  vec4 subject{0};
  /// The world point that the views' coordinates start from.
  vec3 origin{0};
  /// All the kFaceFlags in use. kClearFace counts only if there are punctual lights.
  u32 face_flags = 0;
  /// Some material needs_all_features().
  bool layered = false;
  /// Something has a motion, so rays need a time.
  bool moving = false;
};

bool needs_all_features(const Material& m);
ShadingClass shading_class(const Material& m);
/// Some of it may be a mirror, or nearly, or it bounds a solid.
bool casts_caustics(const Material& m);
/// It reads SceneView::tables.
bool needs_tables(const Material& m);

/// What the kernels need for one picture, with only the features that it uses switched on.
RenderView make_render_view(const RenderScene& scene, const Camera& camera, ivec2 size,
                            const EnvironmentView& environment, const IntegratorSettings& settings);

}  // namespace lucida::kernels
