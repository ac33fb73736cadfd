#include "app/viewer/engine/engine.h"

#include "app/scene/scene.h"
#include "kernels/core/error.h"
#include "tests/app/viewer/engine/fake_demo.h"
#include "tests/support/devices.h"
#include "tests/support/eventually.h"

namespace lucida::viewer {
namespace {

using test::eventually;

class EngineTest : public test::OnEachDevice {
 protected:
  void SetUp() override {
    OnEachDevice::SetUp();
    job.device = device.id();
    job.input.params.set(&render::Settings::Render::spp, 5);
  }
  void TearDown() override { controls.hold = controls.slow_finish = false; }

  void submit(Param key, ParamValue value) {
    job.input.params.set_value(key, std::move(value));
    submit();
  }
  void submit() { edit = engine.submit(job); }
  bool finishes() {
    return eventually([this] {
      const EngineStatus status = engine.status();
      return status.edit == edit && status.activity == Activity::kIdle;
    });
  }
  static vec4 last_pixel(const Frame& frame) { return download(frame.device(), frame.pixels()).back(); }

  test::FakeControls controls;
  lab::DemoInfo picture_demo = test::fake_demo(controls, true);
  lab::DemoInfo table_demo = test::fake_demo(controls, false);
  Job job{.demo = &picture_demo, .input = {.size = {64, 48}}};
  u64 edit = 0;
  Engine engine{[] {}};
};

INSTANTIATE_TEST_SUITE_P(On, EngineTest, testing::Values("cpu", "cuda"),
                         [](const auto& instance) { return instance.param; });

TEST_P(EngineTest, RendersToTheLimitThenRests) {
  submit(&render::Settings::Render::seed, std::int64_t{7});
  ASSERT_TRUE(finishes());
  const auto frame = engine.take_frame();
  EXPECT_EQ(frame->size, ivec2(64, 48));
  EXPECT_EQ(last_pixel(*frame), vec4(7, 5, 0, 2));
  const int advances = controls.advances;
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_EQ(controls.advances, advances);
}

TEST_P(EngineTest, ViewSettingsAndLimitsKeepThePicture) {
  submit();
  ASSERT_TRUE(finishes());
  const int resets = controls.resets;
  submit(&render::Settings::View::exposure, 2.0);
  submit(&render::Settings::View::tone_map, std::string("agx"));
  submit(&render::Settings::Render::spp, std::int64_t{9});
  ASSERT_TRUE(finishes());
  EXPECT_EQ(controls.resets, resets);
  EXPECT_EQ(engine.take_frame()->samples, 9);
}

TEST_P(EngineTest, AnotherDenoiserTakesOverFromOneThatFailed) {
  controls.failing_finish = true;
  submit(&render::Settings::Render::denoise, std::string("oidn"));
  ASSERT_TRUE(eventually([this] { return engine.status().error == "no denoiser"; }));
  controls.failing_finish = false;
  submit(&render::Settings::Render::denoise, std::string("fast"));
  ASSERT_TRUE(finishes());
  EXPECT_EQ(engine.status().error, "");
  EXPECT_EQ(last_pixel(*engine.take_frame()).w, 2);
}

TEST_P(EngineTest, StopsAtTheTimeLimit) {
  job.input.params.set(&render::Settings::Render::spp, 1000000);
  submit(&render::Settings::Render::seconds, 0.2);
  ASSERT_TRUE(finishes());
  EXPECT_NEAR(engine.status().stats.render_ms, 205, 10);
}

TEST_P(EngineTest, EditsNeverWaitAndTheNewestWins) {
  controls.hold = true;
  submit();
  ASSERT_TRUE(eventually([this] { return controls.holding.load(); }));
  for (std::int64_t seed = 100; seed <= 200; ++seed) submit(&render::Settings::Render::seed, seed);
  EXPECT_EQ(engine.take_frame(), nullptr);
  controls.hold = false;
  ASSERT_TRUE(finishes());
  EXPECT_EQ(last_pixel(*engine.take_frame()), vec4(200, 5, 0, 2));
  EXPECT_LT(controls.resets, 10);
}

TEST_P(EngineTest, AwaitsTheLastEditsPictureOrItsTimeLimit) {
  controls.hold = true;
  submit();
  engine.await_preview(5);
  EXPECT_EQ(engine.take_frame(), nullptr);
  controls.hold = false;
  engine.await_preview(60000);
  const auto frame = engine.take_frame();
  ASSERT_NE(frame, nullptr);
  EXPECT_EQ(frame->edit, edit);
}

TEST_P(EngineTest, AFrameInUseIsNeverOverwritten) {
  submit(&render::Settings::Render::seed, std::int64_t{1});
  ASSERT_TRUE(finishes());
  const auto held = engine.take_frame();
  for (std::int64_t seed = 2; seed < 5; ++seed) {
    submit(&render::Settings::Render::seed, seed);
    ASSERT_TRUE(finishes());
  }
  EXPECT_EQ(last_pixel(*held), vec4(1, 5, 0, 2));
}

TEST_P(EngineTest, ASlowDemoShowsWholePreviewsWhileMovingAndEndsAtFullSize) {
  controls.ms_per_pixel = 0.1;
  job.input.params.set(&render::Settings::Render::spp, 1);
  std::int64_t seed = 100;
  ASSERT_TRUE(eventually([&] {
    submit(&render::Settings::Render::seed, ++seed);
    const auto frame = engine.take_frame();
    if (!frame) return false;
    EXPECT_GT(frame->divider, 1);
    EXPECT_EQ(frame->full_size, ivec2(64, 48));
    EXPECT_EQ(vec3(last_pixel(*frame)), vec3(100 + frame->edit, 1, 0));
    return frame->edit > 20;
  }));
  ASSERT_TRUE(finishes());
  EXPECT_EQ(engine.take_frame()->size, ivec2(64, 48));
  EXPECT_EQ(last_pixel(*engine.take_frame()), vec4(seed, 1, 0, 2));
}

TEST_P(EngineTest, AFailureIsReportedAndTheNextEditRecovers) {
  submit(&render::Settings::Render::seed, std::int64_t{1});
  ASSERT_TRUE(finishes());
  submit(&render::Settings::Render::seed, std::int64_t{13});
  ASSERT_TRUE(finishes());
  EXPECT_EQ(engine.status().error, "unlucky seed");
  EXPECT_EQ(last_pixel(*engine.take_frame()).x, 1);
  submit(&render::Settings::Render::seed, std::int64_t{2});
  ASSERT_TRUE(finishes());
  EXPECT_EQ(engine.status().error, "");
  EXPECT_EQ(last_pixel(*engine.take_frame()), vec4(2, 5, 0, 2));
}

TEST_P(EngineTest, SwitchesDeviceAndSurvivesAMissingOne) {
  for (const std::string& name : {std::string("cpu"), device.id(), std::string("cuda:99"), device.id()}) {
    job.device = name;
    submit();
    ASSERT_TRUE(finishes());
    EXPECT_EQ(engine.status().error.empty(), name != "cuda:99");
    EXPECT_EQ(engine.take_frame()->device().id(), name == "cuda:99" ? device.id() : name);
  }
}

TEST_P(EngineTest, ADemoWithNoPictureStreamsResultsAndRerunsOnAChange) {
  job.demo = &table_demo;
  controls.hold = true;
  submit(&render::Settings::Render::seed, std::int64_t{1});
  ASSERT_TRUE(eventually([this] { return controls.holding.load(); }));
  EXPECT_EQ(engine.status().results.size(), 1);
  submit(&render::Settings::Render::seed, std::int64_t{2});
  controls.hold = false;
  ASSERT_TRUE(finishes());
  const EngineStatus status = engine.status();
  ASSERT_EQ(status.fresh_results, 3);
  for (const render::VariantResult& result : status.results) EXPECT_EQ(std::get<u64>(result.value), 2);
}

TEST_P(EngineTest, ADemoWithAPictureIsTimedOnRequestAndKeepsThePicture) {
  submit();
  ASSERT_TRUE(finishes());
  EXPECT_TRUE(engine.status().results.empty());
  engine.start_bench();
  ASSERT_TRUE(eventually([this] { return engine.status().fresh_results == 3; }));
  ASSERT_TRUE(finishes());
  EXPECT_EQ(engine.take_frame()->samples, 5);
}

TEST_P(EngineTest, APictureSettingKeepsTheSamples) {
  submit();
  ASSERT_TRUE(finishes());
  const int resets = controls.resets;
  submit(&render::Settings::View::pass, std::string("normal"));
  ASSERT_TRUE(finishes());
  EXPECT_EQ(last_pixel(*engine.take_frame()), vec4(0, 5, 2, 2));
  EXPECT_EQ(controls.resets, resets);
}

TEST_P(EngineTest, StopsOnceConverged) {
  controls.converges_at = 3;
  submit();
  ASSERT_TRUE(finishes());
  EXPECT_EQ(last_pixel(*engine.take_frame()), vec4(0, 3, 0, 2));
}

TEST_P(EngineTest, TheFinalPictureGivesWayToAnEditButNotToExposure) {
  controls.slow_finish = true;
  submit(&render::Settings::Render::seed, std::int64_t{1});
  ASSERT_TRUE(eventually([this] { return engine.status().finishing == 0.5F; }));
  EXPECT_EQ(last_pixel(*engine.take_frame()), vec4(1, 5, 0, 1));
  submit(&render::Settings::Render::seed, std::int64_t{2});
  ASSERT_TRUE(eventually([this] { return controls.finishes == 2; }));
  submit(&render::Settings::View::exposure, 1.0);
  controls.slow_finish = false;
  ASSERT_TRUE(finishes());
  EXPECT_EQ(controls.finishes, 2);
  EXPECT_EQ(last_pixel(*engine.take_frame()), vec4(2, 5, 0, 2));
  EXPECT_EQ(engine.status().error, "");
}

TEST_P(EngineTest, AQueryDoesNotWaitForTheFinalPicture) {
  controls.slow_finish = true;
  submit();
  ASSERT_TRUE(eventually([this] { return controls.finishes == 1; }));
  // A demo has no scene to ask.
  EXPECT_FALSE(engine.query([](const RayCaster&) {}).get());
  controls.slow_finish = false;
  ASSERT_TRUE(finishes());
  EXPECT_EQ(last_pixel(*engine.take_frame()), vec4(0, 5, 0, 2));
}

TEST_P(EngineTest, ClosingCancelsTheFinalPicture) {
  controls.slow_finish = true;
  {
    Engine other([] {});
    other.submit(job);
    ASSERT_TRUE(eventually([this] { return controls.finishes == 1; }));
  }
  EXPECT_EQ(controls.alive, 0);
}

TEST_P(EngineTest, ProbesAPixelWithoutRenderingAgain) {
  submit(&render::Settings::Render::seed, std::int64_t{7});
  ASSERT_TRUE(finishes());
  const int advances = controls.advances;
  engine.probe(vec2(10.5F / 64, 3.5F / 48));
  ASSERT_TRUE(eventually([this] { return engine.status().probe.has_value(); }));
  const Probe probe = *engine.status().probe;
  EXPECT_EQ(probe.pixel, ivec2(10, 3));
  EXPECT_EQ(probe.value, vec4(7, 5, 0, 2));
  EXPECT_EQ(probe.aovs->depth, 3 * 64 + 10);
  EXPECT_EQ(controls.advances, advances);
}

TEST_P(EngineTest, ALoanHasTheDeviceToItselfAndThePictureThenGoesOn) {
  submit(&render::Settings::Render::spp, std::int64_t{1000000});
  int advances = 0;
  engine
      .lend_device([&](const Device& lent) {
        EXPECT_EQ(lent.id(), device.id());
        advances = controls.advances;
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        EXPECT_EQ(controls.advances, advances);
      })
      .get();
  EXPECT_TRUE(eventually([&] { return controls.advances > advances; }));
  EXPECT_THROW(engine.lend_device([](const Device&) { throw Error("disk full"); }).get(), Error);
  EXPECT_EQ(engine.status().error, "");
}

TEST_P(EngineTest, ThePictureGivesItsMemoryToALoanThatNeedsIt) {
  submit();
  ASSERT_TRUE(finishes());
  EXPECT_NO_THROW(engine
                      .lend_device([this](const Device&) {
                        if (controls.alive > 0) throw OutOfMemory("no room");
                      })
                      .get());
  ASSERT_TRUE(eventually([this] { return controls.finishes == 2; }));
  ASSERT_TRUE(finishes());
  EXPECT_EQ(engine.take_frame()->samples, 5);
}

}  // namespace
}  // namespace lucida::viewer
