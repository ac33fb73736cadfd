// The GPU's ways of sharing out work, none of which may show in the picture.
#include <glm/ext/matrix_transform.hpp>

#include "kernels/accel/lone_walk.h"
#include "kernels/integrator/tail_stage.h"
#include "kernels/integrator/wave_plan.h"
#include "kernels/integrator/wavefront.h"
#include "kernels/light/skies.h"
#include "tests/app/render/shoot.h"
#include "tests/kernels/integrator/stage.h"
#include "tests/support/random.h"

namespace lucida::kernels {
namespace {

using namespace test;

TEST(WavePlans, CoverEachPixelOnceInWavesThatFit) {
  Random random(1);
  const auto up_to = [&](float most) { return static_cast<u32>(std::pow(most, random.between(0, 1))); };
  for (int i = 0; i < 500; ++i) {
    const Batch batch{up_to(1e3F), up_to(1e4F), up_to(10), up_to(100)};
    const u32 room = batch.samples + up_to(1e5F) - 1;
    u32 next = batch.first_pixel;
    WavePlan plan(batch, up_to(5), room);
    while (!plan.done()) {
      const Batch wave = plan.next();
      ASSERT_EQ(wave.first_pixel, next);
      ASSERT_TRUE(wave.pixels > 0 && wave.paths() <= room && wave.samples == batch.samples);
      next += wave.pixels;
    }
    EXPECT_EQ(next, batch.first_pixel + batch.pixels);
    EXPECT_TRUE(plan.ending());
  }
}

/// Has every ShadingClass, a cut-out, an instance and a sphere.
Stage every_class() {
  Stage stage{.camera = {.eye = {0, 2, 8}}, .sky_map = studio(), .size = {48, 32}};
  const auto at = [](float x, float z) { return glm::translate(glm::mat4(1), {x, 0.01F, z}); };
  Material lace = matte(0.7F);
  Image8 holes({2, 2}, {200, 200, 200, 255});
  holes.at(0, 0) = holes.at(1, 1) = {200, 200, 200, 0};
  lace.set_map(kBaseColorMap, stage.add_texture(holes, {.nearest = true}));
  lace.alpha_mode = AlphaMode::kMask;
  stage.add_sheet(-2, 3, lace);
  stage.add(globe(12), {.specular = 1, .roughness = 0.3F}, at(-2.2F, 0));
  stage.instance(stage.add_copy({1}, at(-3, 2))).material =
      stage.add({.clearcoat = 1, .sheen_color = vec3(1)});
  Material tinted = glass(0);
  tinted.medium.absorption = {0.1F, 1, 2};
  stage.add(globe(12), tinted);
  stage.add_sphere({0, 0, 0}, 0.5F, matte(0.9F));
  stage.add(globe(12), glass(0.2F), at(2.2F, 0));
  stage.add(globe(12), metal(0.3F), at(3, 2));
  stage.add_sphere({0, -3, 2}, 1, lamp(20));  // the ground hides it
  stage.add(quad({0, 3, 0}, {1, 0, 0}, {0, 0, 1}), lamp(5));
  stage.settings.ground = {Ground::Mode::kMatte, -1};
  return stage;
}

struct LoneSearch {
  const BvhView& bvh;
  const SceneView& scene;
  Ray walked{};

  static bool any(bool condition) { return condition; }
  const Ray& last_ray() const { return walked; }
  template <bool kAnyHit>
  InstanceHit find(bool wanted, const Ray& ray, u32 flags) {
    walked = ray;
    return wanted ? walk_alone(bvh, walked, FaceFilter{flags, scene}).found : InstanceHit{};
  }
};

/// Shades the camera's hits with all features, and leaves the rest to finish_path(), as a GPU may.
struct TailLauncher {
  BvhView bvh;
  Device cpu;

  template <class Stage>
  static void launch(const RenderView& view, const Wave& wave, u32 count, const Stage& stage) {
    for (u32 i = 0; i < count; ++i) stage(view, wave, i);
  }
  static void shade_queue(const RenderView& view, const Wave& wave, int bounce) {
    for (u32 i = 0; i < wave.lengths[bounce].paths.count; ++i)
      ShadeStage<Features::kAll, false>{bounce}(view, wave, i, true);
  }
  bool drain(const RenderView& view, const Wave& wave, int bounce) const {
    LoneSearch search{bvh, view.scene};
    for (u32 i = 0; bounce > 0 && i < wave.lengths[bounce].paths.count; ++i)
      finish_path<false>(view, wave, bounce, i, true, search);
    return bounce > 0;
  }
  static u32 width(int /*bounce*/, QueueLength BounceLengths::* /*queue*/) { return 1; }
  const Device& stream() const { return cpu; }
  const Device& fork() const { return cpu; }
  static void join(StageTime /*time*/) {}
  static void finish(StageTime /*time*/) {}
};

TEST(Tails, TraceTheWavefrontsPathsWithOnlyTheFeaturesThatEachVertexNeeds) {
  constexpr u32 kSamples = 8;
  const Device cpu;
  Stage stage = every_class();
  stage.settings.path_guiding = false;
  render::DeviceScene scene(cpu);
  scene.sync(stage.scene, {});
  const EnvironmentMap sky(cpu, stage.sky_map);
  const RenderView view =
      make_render_view(scene.view(), stage.camera, stage.size, sky.view(), stage.settings);
  ASSERT_TRUE(view.mixes_features());
  const Batch batch{0, static_cast<u32>(pixel_count(stage.size)), 0, kSamples};

  ImageF expected(stage.size);
  const BatchReport wavefront = make_cpu_backend()->render(view, scene.accelerator(), batch,
                                                           {expected.pixels.data(), nullptr, stage.size});
  ImageF image(stage.size);
  WaveBuffers buffers;
  TailLauncher launcher{scene.accelerator().bvh_for_costs(), cpu};
  render_wave(launcher, view, scene.accelerator(), buffers.prepare(cpu, view, batch),
              {image.pixels.data(), nullptr, stage.size});

  // The two searches round differently, which tips a few paths the other way.
  u32 changed = 0;
  for (u32 i = 0; i < batch.pixels; ++i)
    changed += distance(image.pixels[i], expected.pixels[i]) > 1e-3F * length(expected.pixels[i]) ? 1 : 0;
  EXPECT_LT(changed, batch.pixels / 50);
  EXPECT_NEAR(static_cast<double>(buffers.report().rays) / static_cast<double>(wavefront.rays), 1, 0.005);
}

TEST(GpuScheduling, AgreesWithTheCpuOnEveryClassOfVertex) {
  LUCIDA_SKIP_WITHOUT_GPU();
  Stage stage = every_class();
  EXPECT_LT(max_component(abs(stage.mean(Device(), 256) / stage.mean(Device::cuda(0), 256) - 1.0F)), 0.005F);
}

TEST(GpuScheduling, TheMemoryLimitChangesNoBit) {
  LUCIDA_SKIP_WITHOUT_GPU();
  const Device gpu = Device::cuda(0);
  const auto check = [&](const Stage& stage, render::Settings settings) {
    settings.camera.eye = stage.camera.eye;
    settings.env.source = "studio";
    const auto pixels = [&] { return fresh_pixels(gpu, stage.scene, {}, settings, {1280, 720}, 32); };
    const std::vector<vec4> expected = pixels();
    settings.render.gpu_memory = 0.001;
    EXPECT_TRUE(pixels() == expected) << "with a fog of " << settings.fog.density;
  };
  Stage stage = every_class();
  stage.add_light(sun_from({1, 2, 1}));  // for photons
  check(stage, {.ground = {Ground::Mode::kShadows, -1}});

  Stage plain{.camera = stage.camera};
  plain.add_sheet(-1, 3, matte(0.7F));
  plain.add(globe(12), metal(0.6F));
  check(plain, {.fog = {.density = 0.3F}});
}

}  // namespace
}  // namespace lucida::kernels
