#include "app/lab/pathtracer/scene_params.h"
#include "app/lab/registry.h"
#include "app/lab/view_params.h"
#include "tests/support/devices.h"
#include "tests/support/shapes.h"

namespace lucida {
namespace {

LUCIDA_DEVICE_SUITE(Pictures);

constexpr ivec2 kSize{32, 24};
constexpr std::size_t kMiddle = 12 * 32 + 16;

/// The path tracer, showing a grey ball in the studio.
class Sitting {
 public:
  Sitting(const Device& device, std::initializer_list<const char*> assignments)
      : demo(find_demo("pathtracer").create(device)), device_(device) {
    input = {all_params(), ball(), kSize};
    for (const char* assignment : assignments) input.params.assign(assignment);
    apply_scene_defaults(*input.scene, 1, input.params);
    demo->reset(input);
  }

  Sitting& sample(int samples) {
    while (demo->stats().samples < samples && !demo->stats().converged) demo->advance(100, samples);
    return *this;
  }
  Sitting& adjust(const char* assignment) {
    const Params before = input.params;
    input.params.assign(assignment);
    EXPECT_LE(input.params.changes_since(before), Invalidates::kPicture) << assignment;
    demo->adjust(input.params);
    return *this;
  }
  Sitting& restart(const char* assignment) {
    input.params.assign(assignment);
    demo->reset(input);
    return *this;
  }
  std::vector<vec4> live() const { return download(device_, demo->picture().pixels); }
  std::vector<vec4> finished() const { return download(device_, demo->final_picture(nullptr).pixels); }
  Image8 developed() const { return developed_picture(device_, demo->picture(), input.params); }

  DemoInput input;
  std::unique_ptr<Demo> demo;

 private:
  static std::shared_ptr<const Scene> ball() {
    Scene scene;
    scene.meshes = {test::globe(8)};
    scene.materials = {{.base_color = vec3(0.5F)}};
    scene.instances.resize(1);
    return std::make_shared<const Scene>(std::move(scene));
  }

  Device device_;
};

TEST_P(Pictures, NoWayOfShowingTheFilmRestartsItOnceGuidesAreKept) {
  Sitting sitting(device, {"render.denoise=fast"});
  const std::vector<vec4> fast = sitting.sample(4).live();
  for (const char* assignment :
       {"view.exposure=2", "view.auto_exposure=true", "view.temperature=3000", "view.tint=20",
        "view.tone_map=aces", "render.denoise=off", "view.pass=albedo", "view.pass=normal", "view.pass=depth",
        "view.pass=samples", "view.pass=cost", "view.pass=color", "render.layers=true"}) {
    sitting.adjust(assignment);
    EXPECT_EQ(sitting.demo->stats().samples, 4) << assignment;
    EXPECT_EQ(sitting.demo->picture().radiance, sitting.input.params.get_text("view.pass") == "color");
  }
  EXPECT_EQ(sitting.live(), Sitting(device, {"render.layers=true"}).sample(4).live());
  EXPECT_NE(sitting.live(), fast);
  EXPECT_EQ(sitting.adjust("render.denoise=oidn").live(), fast);
}

TEST_P(Pictures, StartAgainWhenGuidesAreFirstNeeded) {
  Sitting sitting(device, {});
  EXPECT_EQ(sitting.sample(2).adjust("view.pass=cost").demo->stats().samples, 2);
  EXPECT_EQ(sitting.adjust("view.pass=albedo").demo->stats().samples, 0);
  EXPECT_NEAR(sitting.sample(1).live()[kMiddle].x, 0.5F, 1e-5F);
}

TEST_P(Pictures, PassesAreShownWithoutExposureOrToneMapping) {
  Sitting sitting(device,
                  {"view.pass=albedo", "view.exposure=3", "view.temperature=3000", "view.tone_map=aces"});
  EXPECT_EQ(sitting.sample(1).developed().pixels[kMiddle], (Rgba8{188, 188, 188, 255}));
  const std::vector<vec4> cost = sitting.adjust("view.pass=cost").live();
  EXPECT_GT(average(cost[kMiddle]), average(cost[0]));
}

TEST_P(Pictures, OnlyTheLivePictureDrawsOnEarlierViews) {
  Sitting sitting(device, {"render.denoise=fast", "camera.eye=0,0,4"});
  sitting.sample(4).live();
  sitting.input.params.assign("render.first_sample=9");
  sitting.restart("camera.eye=0.2,0,4").sample(1);
  const std::vector<vec4> fresh =
      Sitting(device, {"render.denoise=fast", "camera.eye=0.2,0,4", "render.first_sample=9"})
          .sample(1)
          .live();
  EXPECT_NE(sitting.live(), fresh);
  EXPECT_EQ(sitting.finished(), fresh);
}

TEST_P(Pictures, TheLivePictureIsFilteredAgainOnceEnoughSamplesHaveCome) {
  Sitting sitting(device, {"render.denoise=fast"});
  const std::vector<vec4> early = sitting.sample(16).live();
  EXPECT_EQ(sitting.sample(18).live(), early);
  const std::vector<vec4> later = sitting.sample(19).live();
  EXPECT_NE(later, early);
  EXPECT_NE(sitting.sample(20).finished(), later);
}

TEST_P(Pictures, AnyOtherEditForgetsEarlierViews) {
  Sitting sitting(device, {"render.denoise=fast"});
  sitting.sample(4).live();
  for (const char* assignment : {"env.strength=1.1", "ground.mode=matte", "render.max_bounces=3"}) {
    sitting.restart(assignment).sample(1);
    EXPECT_EQ(sitting.live(), sitting.finished()) << assignment;
  }
  Arrangement darker = *sitting.input.scene;
  darker.materials[0].base_color = vec3(0.4F);
  sitting.input.arrangement = std::make_shared<const Arrangement>(darker);
  sitting.restart("render.seed=1").sample(1);
  EXPECT_EQ(sitting.live(), sitting.finished());
  EXPECT_NEAR(sitting.adjust("view.pass=albedo").live()[kMiddle].x, 0.4F, 1e-5F);
  sitting.input.arrangement = nullptr;
  EXPECT_NEAR(sitting.restart("render.seed=2").sample(1).live()[kMiddle].x, 0.5F, 1e-5F);
}

TEST_P(Pictures, OidnFinishesThePictureUntilMoreSamplesCome) {
  Sitting sitting(device, {"render.denoise=oidn"});
  const std::vector<vec4> fast = sitting.sample(2).live();
  Progress cancelled;
  cancelled.cancel();
  EXPECT_THROW(sitting.demo->final_picture(&cancelled), Cancelled);
  EXPECT_EQ(sitting.live(), fast);
  const std::vector<vec4> polished = sitting.finished();
  EXPECT_NE(polished, fast);
  EXPECT_EQ(sitting.adjust("view.exposure=1").live(), polished);
  EXPECT_NE(sitting.sample(3).live(), polished);
  EXPECT_NE(sitting.restart("render.seed=1").sample(2).finished(), polished);
}

TEST_P(Pictures, ATransparentOneHasStraightAlphaAndTheSameExposureWithAGround) {
  Sitting sitting(device, {"render.transparent=true", "view.auto_exposure=true", "view.tone_map=linear",
                           "env.source=7,7,7"});
  EXPECT_NEAR(sitting.input.params.get_float("ground.height"), -1, 1e-5F);
  const Image8 floating = sitting.sample(16).developed();
  EXPECT_EQ(floating.pixels[0].a, 0);
  EXPECT_EQ(floating.pixels[kMiddle].a, 255);
  EXPECT_NEAR(floating.pixels[kMiddle].g, 118, 4);
  EXPECT_NEAR(sitting.restart("ground.mode=shadows").sample(16).developed().pixels[kMiddle].g, 118, 16);
}

TEST_P(Pictures, ResumeWhereTheyWereSavedAndStopAtTheNoiseThreshold) {
  Sitting whole(device, {"render.denoise=fast"});
  Sitting resumed(device, {"render.denoise=fast"});
  resumed.demo->resume(whole.sample(3).demo->save());
  EXPECT_EQ(resumed.demo->stats().samples, 3);
  EXPECT_EQ(resumed.sample(4).finished(), whole.sample(4).finished());

  Sitting adaptive(device, {"render.noise_threshold=0.2"});
  EXPECT_TRUE(adaptive.sample(4096).demo->stats().converged);
  EXPECT_LT(adaptive.demo->stats().samples, 4096);
}

}  // namespace
}  // namespace lucida
