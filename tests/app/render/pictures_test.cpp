#include "app/render/develop.h"
#include "app/render/renderer.h"
#include "app/render/scene_defaults.h"
#include "tests/app/render/ball_scene.h"
#include "tests/support/devices.h"

namespace lucida::render {
namespace {

LUCIDA_DEVICE_SUITE(Pictures);

constexpr ivec2 kSize{32, 24};
constexpr std::size_t kMiddle = 12 * 32 + 16;

using Change = std::function<void(Settings&)>;

/// A grey ball in the studio.
class Sitting {
 public:
  explicit Sitting(
      const Device& device, const Change& change = [](Settings&) {})
      : renderer(device), device_(device) {
    Params params;
    apply_scene_defaults(scene::PosedScene(scene), 1, params);
    settings = settings_from(params);
    renderer.sync(scene, {});
    with(change);
  }

  Sitting& with(const Change& change) {
    change(settings);
    renderer.configure(settings, kSize);
    return *this;
  }
  Sitting& show(Aov pass) {
    return with([pass](Settings& s) { s.view.pass = pass; });
  }
  Sitting& sample(int samples) {
    while (renderer.stats().samples < samples && !renderer.stats().converged) renderer.advance(100, samples);
    return *this;
  }
  int samples() const { return renderer.stats().samples; }
  std::vector<vec4> live() { return download(device_, renderer.picture().pixels); }
  std::vector<vec4> finished() { return download(device_, renderer.final_picture(nullptr).pixels); }
  Image8 developed() { return developed_picture(device_, renderer.picture(), settings.view); }

  const scene::Scene scene = test::ball_of({.base_color = vec3(0.5F)});
  Settings settings;
  Renderer renderer;

 private:
  Device device_;
};

void fast_denoiser(Settings& s) { s.render.denoise = Denoise::kFast; }
void oidn_denoiser(Settings& s) { s.render.denoise = Denoise::kOidn; }
void keep_layers(Settings& s) { s.render.layers = true; }

TEST_P(Pictures, NoWayOfShowingTheFilmRestartsItOnceAovsAreKept) {
  using enum Aov;
  Sitting sitting(device, fast_denoiser);
  const std::vector<vec4> fast = sitting.sample(4).live();
  sitting.with([](Settings& s) {
    s.view = {.exposure = 2,
              .auto_exposure = true,
              .temperature = 3000,
              .tint = 20,
              .tone_map = kernels::ToneMap::kAces};
    s.render.denoise = Denoise::kOff;
    s.render.spp = 9;
  });
  for (const Aov pass : {kAlbedo, kNormal, kDepth, kSamples, kCost, kColor}) {
    EXPECT_EQ(sitting.show(pass).samples(), 4);
    EXPECT_EQ(sitting.renderer.picture().radiance, pass == kColor);
  }
  EXPECT_EQ(sitting.with(keep_layers).live(), Sitting(device, keep_layers).sample(4).live());
  EXPECT_NE(sitting.live(), fast);
  // The network is live on a GPU alone.
  EXPECT_EQ(sitting.with(oidn_denoiser).live() == fast, !device.is_cuda());
}

TEST_P(Pictures, StartAgainOnlyForAnotherSceneSettingOrSize) {
  Sitting sitting(device);
  sitting.sample(2).renderer.sync(sitting.scene, {});
  EXPECT_EQ(sitting.with([](Settings&) {}).samples(), 2);
  EXPECT_EQ(sitting.with([](Settings& s) { s.fog.density = 0.1; }).samples(), 0);
  sitting.sample(1).renderer.configure(sitting.settings, kSize / 2);
  EXPECT_EQ(sitting.samples(), 0);
  EXPECT_EQ(sitting.sample(1).renderer.picture().size, kSize / 2);
  EXPECT_THROW(Renderer(device).advance(1, 1), Error);
}

TEST_P(Pictures, StartAgainWhenAovsAreFirstNeeded) {
  Sitting sitting(device);
  EXPECT_EQ(sitting.sample(2).show(Aov::kCost).samples(), 2);
  EXPECT_THROW(sitting.renderer.layer(Aov::kAlbedo), UsageError);
  EXPECT_EQ(sitting.show(Aov::kAlbedo).samples(), 0);
  const std::vector<vec4> albedo = sitting.sample(1).live();
  EXPECT_NEAR(albedo[kMiddle].x, 0.5F, 1e-5F);
  EXPECT_EQ(download(device, sitting.show(Aov::kColor).renderer.layer(Aov::kAlbedo).pixels), albedo);
}

TEST_P(Pictures, PassesAreShownWithoutExposureOrToneMapping) {
  Sitting sitting(device, [](Settings& s) {
    s.view = {.exposure = 3, .temperature = 3000, .tone_map = kernels::ToneMap::kAces, .pass = Aov::kAlbedo};
  });
  EXPECT_EQ(sitting.sample(1).developed().pixels[kMiddle], (Rgba8{188, 188, 188, 255}));
  const std::vector<vec4> cost = sitting.show(Aov::kCost).live();
  EXPECT_GT(average(cost[kMiddle]), average(cost[0]));
}

TEST_P(Pictures, TheLivePictureIsFilteredAgainOnceEnoughSamplesHaveCome) {
  Sitting sitting(device, fast_denoiser);
  const std::vector<vec4> early = sitting.sample(16).live();
  EXPECT_EQ(sitting.sample(18).live(), early);
  const std::vector<vec4> later = sitting.sample(19).live();
  EXPECT_NE(later, early);
  EXPECT_NE(sitting.sample(20).finished(), later);
}

TEST_P(Pictures, AStillAfterAnEditOwesNothingToTheOneBefore) {
  Sitting sitting(device, fast_denoiser);
  sitting.sample(4).live();
  for (const Change& change :
       std::vector<Change>{[](Settings& s) { s.env.strength = 1.1; },
                           [](Settings& s) { s.ground.mode = kernels::Ground::Mode::kMatte; },
                           [](Settings& s) { s.render.max_bounces = 3; }}) {
    sitting.with(change).sample(1);
    EXPECT_EQ(sitting.live(), sitting.finished());
  }
  scene::Scene darker = sitting.scene;
  darker.materials.edit({0}).material.base_color = vec3(0.4F);
  sitting.renderer.sync(darker, {});
  sitting.sample(1);
  EXPECT_EQ(sitting.live(), sitting.finished());
  EXPECT_NEAR(sitting.show(Aov::kAlbedo).live()[kMiddle].x, 0.4F, 1e-5F);
  sitting.renderer.sync(sitting.scene, {});
  EXPECT_NEAR(sitting.sample(1).live()[kMiddle].x, 0.5F, 1e-5F);
}

TEST_P(Pictures, OidnFinishesThePictureUntilMoreSamplesCome) {
  Sitting sitting(device, oidn_denoiser);
  const std::vector<vec4> fast = sitting.sample(2).live();
  Progress cancelled;
  cancelled.cancel();
  EXPECT_THROW(sitting.renderer.final_picture(&cancelled), Cancelled);
  EXPECT_EQ(sitting.live(), fast);
  const std::vector<vec4> polished = sitting.finished();
  EXPECT_EQ(polished == fast, device.is_cuda());
  EXPECT_EQ(sitting.with([](Settings& s) { s.view.exposure = 1; }).live(), polished);
  EXPECT_NE(sitting.sample(3).live(), polished);
  EXPECT_NE(sitting.with([](Settings& s) { s.render.seed = 1; }).sample(2).finished(), polished);
}

TEST_P(Pictures, ATransparentOneHasStraightAlphaAndTheSameExposureWithAGround) {
  Sitting sitting(device, [](Settings& s) {
    s.render.transparent = true;
    s.view = {.auto_exposure = true, .tone_map = kernels::ToneMap::kLinear};
    s.env.source = "7,7,7";
  });
  EXPECT_NEAR(sitting.settings.ground.height, -1, 1e-5F);
  const Image8 floating = sitting.sample(16).developed();
  EXPECT_EQ(floating.pixels[0].a, 0);
  EXPECT_EQ(floating.pixels[kMiddle].a, 255);
  EXPECT_NEAR(floating.pixels[kMiddle].g, 118, 4);
  sitting.with([](Settings& s) { s.ground.mode = kernels::Ground::Mode::kShadows; });
  EXPECT_NEAR(sitting.sample(16).developed().pixels[kMiddle].g, 118, 16);
}

TEST_P(Pictures, ResumeWhereTheyWereSavedAndStopAtTheNoiseThreshold) {
  Sitting whole(device, fast_denoiser);
  Sitting resumed(device, fast_denoiser);
  resumed.renderer.resume(whole.sample(3).renderer.save());
  EXPECT_EQ(resumed.samples(), 3);
  EXPECT_EQ(resumed.sample(4).finished(), whole.sample(4).finished());

  Sitting adaptive(device, [](Settings& s) { s.render.noise_threshold = 0.2; });
  EXPECT_TRUE(adaptive.sample(4096).renderer.stats().converged);
  EXPECT_LT(adaptive.samples(), 4096);
}

}  // namespace
}  // namespace lucida::render
