// Renders that stop by themselves, are shared out, or are interrupted.
#include "kernels/core/error.h"
#include "tests/kernels/integrator/stage.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Progressing);

/// The sky above, and below it a floor that a lamp lights by chance alone, so it is evenly noisy.
class Shot {
 public:
  Shot(const Device& device, IntegratorSettings settings, PathTracer::SampleHook hook = {})
      : device_(device), scene_(device), tracer_(device) {
    Stage stage;
    stage.add(quad({0, -1, 0}, {1e3F, 0, 0}, {0, 0, -1e3F}), matte(0.5F));
    stage.add(quad({0, 1e3F, 0}, {1e3F, 0, 0}, {0, 0, 1e3F}), lamp(4));
    scene_.sync(stage.scene, {});
    settings.light_sampling = false;
    settings.aovs = true;
    tracer_.start(make_render_view(scene_.view(), {}, {43, 62}, EnvironmentMap(vec3(1)).view(), settings),
                  scene_.accelerator(), std::move(hook));
  }

  PathTracer& tracer() { return tracer_; }
  std::vector<vec4> run(int samples) {
    while (tracer_.samples() < samples && !tracer_.converged()) tracer_.advance(kInfinity, samples);
    return download(device_, tracer_.film());
  }

 private:
  Device device_;
  render::DeviceScene scene_;
  PathTracer tracer_;
};

TEST_P(Progressing, SamplingStopsWhereAndWhenTheNoiseIsBelowTheThreshold) {
  constexpr float kThreshold = 0.03F;
  const std::vector<vec4> truth = Shot(device, {.seed = 1}).run(1024);
  Shot shot(device, {.sampler = SamplerKind::kPhilox, .noise_threshold = kThreshold});
  const std::vector<vec4> picture = shot.run(4096);
  EXPECT_TRUE(shot.tracer().converged());

  const std::vector<Aovs> aovs = download(device, shot.tracer().aovs());
  EXPECT_EQ(aovs.front().samples, 32) << "the sky";
  EXPECT_GT(aovs.back().samples, 128) << "the floor";
  float squares = 0;
  constexpr std::size_t kFloor = 800;
  for (std::size_t i = picture.size() - kFloor; i < picture.size(); ++i)
    squares += sqr(picture[i].y / truth[i].y - 1);
  EXPECT_LT(std::sqrt(squares / kFloor), 1.1F * kThreshold);
  EXPECT_GT(std::sqrt(squares / kFloor), 0.5F * kThreshold);
}

TEST_P(Progressing, RangesOfSamplesAddUpToTheWhole) {
  const std::vector<vec4> whole = Shot(device, {}).run(80);
  const std::vector<vec4> first = Shot(device, {}).run(20);
  const std::vector<vec4> rest = Shot(device, {.first_sample = 20}).run(60);
  for (std::size_t i = 0; i < whole.size(); ++i)
    ASSERT_NEAR(0.25F * first[i].y + 0.75F * rest[i].y, whole[i].y, 1e-5F);
}

TEST_P(Progressing, ALateStartCatchesUpInBatchesThatChangeNoPath) {
  const std::vector<vec4> expected = Shot(device, {.first_sample = 120}).run(16);
  Shot hurried(device, {.first_sample = 120});
  EXPECT_EQ(hurried.tracer().advance(0, 16).rays, 0U)
      << "the missed iterations come first, and use up the time";
  while (hurried.tracer().samples() < 16) hurried.tracer().advance(0, 16);
  const std::vector<vec4> picture = hurried.run(16);
  for (std::size_t i = 0; i < picture.size(); ++i) ASSERT_NEAR(picture[i].y, expected[i].y, 1e-5F);
}

TEST_P(Progressing, TheHookSeesEachSampleAloneAndChangesNoPath) {
  const std::vector<vec4> expected = Shot(device, {.first_sample = 120}).run(16);
  std::vector<u32> seen;
  const std::vector<vec4> picture = Shot(device, {.first_sample = 120}, [&](u32 sample, RenderView&) {
                                      if (seen.empty() || seen.back() != sample) seen.push_back(sample);
                                    }).run(16);
  for (std::size_t i = 0; i < picture.size(); ++i) ASSERT_NEAR(picture[i].y, expected[i].y, 1e-5F);
  // The missed training samples are 20 to 31 and 112 to 119.
  std::vector<u32> traced;
  for (u32 sample = 20; sample < 136; sample = sample == 31 ? 112 : sample + 1) traced.push_back(sample);
  EXPECT_EQ(seen, traced);
}

TEST_P(Progressing, EachSampleSeesWhatTheHookMadeOfTheView) {
  const auto brighten = [](u32 sample, RenderView& view) { view.environment.scale = vec3(sample); };
  EXPECT_NEAR(Shot(device, {.first_sample = 3, .clay = 0.5F}, brighten).run(5).front().y, 5, 1e-5F)
      << "the mean of 3 to 7";
}

TEST_P(Progressing, ASavedRenderResumesToTheSamePicture) {
  const IntegratorSettings settings{.noise_threshold = 0.02F};
  Shot whole(device, settings);
  whole.run(40);
  const std::vector<std::byte> state = whole.tracer().save();
  Shot resumed(device, settings);
  resumed.tracer().resume(state);
  EXPECT_EQ(resumed.tracer().samples(), 40);
  const std::vector<vec4> expected = whole.run(200);
  const std::vector<vec4> picture = resumed.run(200);
  for (std::size_t i = 0; i < picture.size(); ++i) ASSERT_NEAR(picture[i].y, expected[i].y, 1e-5F);
  EXPECT_THROW(Shot(device, {}).tracer().resume(state), Error);
}

}  // namespace
}  // namespace lucida::kernels
