// The engine with the real renderer: ray queries, the node layer and time.
#include "app/io/reading/load.h"
#include "app/viewer/engine/engine.h"
#include "tests/app/viewer/editor/squares.h"
#include "tests/support/devices.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"

namespace lucida::viewer {
namespace {

/// A red square that slides along x, and behind it a blue one. The picture spans 8 by 4 units.
class EngineScene : public test::OnEachDevice {
 protected:
  void SetUp() override {
    OnEachDevice::SetUp();
    test::Gltf file = test::squares(
        R"([{"name":"red","mesh":0},{"name":"blue","mesh":1,"translation":[1,0,-1]}])", "[0,1]");
    job.scene = io::load_scene(folder.write("two.glb", test::add_slide(file, 1).glb()).string());
    job.device = device.id();
    Params& params = job.input.params;
    params.set(&render::Settings::Render::spp, 2);
    params.set(&render::Settings::Camera::eye, {0, 0, 2});
    params.set(&render::Settings::Camera::fov, 90);
    params.set(&render::Settings::Camera::orthographic, true);
    params.set(&render::Settings::Camera::shutter, 0);
  }

  bool rests() {
    const u64 edit = engine.submit(job);
    return test::eventually(
        [&] { return engine.status().edit == edit && engine.status().activity == Activity::kIdle; });
  }
  std::string name_of(u32 node) const { return node == kNone ? "-" : job.scene.nodes[{node}].name; }
  std::string picked(vec2 point) {
    RayCaster::Hit hit;
    EXPECT_TRUE(engine.query([&](const RayCaster& rays) { hit = rays.pick(point); }).get());
    return name_of(hit ? hit->node.index : kNone);
  }
  /// Each run of the middle row, and where it ends.
  std::string middle_row(const NodeLayer& layer) const {
    std::string runs;
    for (const NodeLayer::Run& run : layer.row(layer.size().y / 2))
      runs += name_of(run.node) + std::to_string(run.end * 64 / layer.size().x) + " ";
    return runs;
  }

  test::TempFolder folder;
  Job job{.input = {.size = {64, 32}}};
  Engine engine{[] {}};
};

INSTANTIATE_TEST_SUITE_P(On, EngineScene, testing::Values("cpu", "cuda"),
                         [](const auto& instance) { return instance.param; });

TEST_P(EngineScene, AQuerySeesTheJobsBeforeItAndIsAnsweredAtRestToo) {
  EXPECT_FALSE(engine.query([](const RayCaster&) { FAIL(); }).get());
  engine.submit(job);
  EXPECT_EQ(picked({0.55, 0.5}), "red");
  job.time.seconds = 0;
  engine.submit(job);
  EXPECT_EQ(picked({0.55, 0.5}), "blue");
  ASSERT_TRUE(rests());
  const auto frame = engine.take_frame();
  EXPECT_EQ(picked({0.25, 0.5}), "red");
  EXPECT_EQ(picked({0.9, 0.5}), "-");
  EXPECT_EQ(engine.take_frame(), frame);
}

TEST_P(EngineScene, TheNodeLayerComesOnRequestWithoutARestartAndFollowsTheTime) {
  ASSERT_TRUE(rests());
  const auto before = engine.take_frame();
  const double render_ms = engine.status().stats.render_ms;
  EXPECT_EQ(before->nodes, nullptr);
  engine.show_nodes(true);
  ASSERT_TRUE(test::eventually([this] { return engine.take_frame()->nodes != nullptr; }));
  ASSERT_TRUE(rests());
  EXPECT_EQ(middle_row(*engine.take_frame()->nodes), "-24 red40 blue48 -64 ");
  EXPECT_EQ(download(device, engine.take_frame()->pixels()), download(device, before->pixels()));
  EXPECT_EQ(engine.status().stats.render_ms, render_ms);

  job.time.seconds = 0;
  const u64 edit = engine.submit(job);
  ASSERT_TRUE(test::eventually([&] { return engine.take_frame()->edit == edit; }));
  EXPECT_EQ(middle_row(*engine.take_frame()->nodes), "-8 red24 -32 blue48 -64 ");
  EXPECT_TRUE(engine.take_frame()->pose_ms);
  ASSERT_TRUE(rests());
  EXPECT_EQ(engine.take_frame()->nodes->size(), job.input.size);

  engine.show_nodes(false);
  job.time.seconds = 1;
  ASSERT_TRUE(rests());
  EXPECT_EQ(engine.take_frame()->nodes, nullptr);
}

TEST_P(EngineScene, ANewNameKeepsTheSamplesAndAMoveDoesNot) {
  ASSERT_TRUE(rests());
  const auto pixels = [this] { return download(device, engine.take_frame()->pixels()); };
  const std::vector<vec4> before = pixels();
  const double render_ms = engine.status().stats.render_ms;
  job.scene.nodes.edit({1}).name = "scarlet";
  ASSERT_TRUE(rests());
  EXPECT_EQ(engine.status().stats.render_ms, render_ms);
  job.scene.nodes.edit({1}).pose.move.y = 1;
  ASSERT_TRUE(rests());
  EXPECT_NE(pixels(), before);
}

TEST_P(EngineScene, PreviewsTraceNewPathsButThePictureKeepsItsSeed) {
  // With no environment, turning it changes no light.
  job.input.size = {320, 160};
  job.input.params.set(&render::Settings::Render::spp, 1);
  job.input.params.set(&render::Settings::Render::denoise, render::Denoise::kFast);
  job.input.params.set(&render::Settings::Fog::density, 0.5);
  Progression progression(nullptr, device);
  const auto preview = [&] {
    job.input.params.set(&render::Settings::Env::rotation,
                         job.input.params[&render::Settings::Env::rotation] + 1);
    progression.restart(job);
    while (progression.previewing()) progression.step();
    return download(device, progression.picture().pixels);
  };
  preview();
  const std::vector<vec4> earlier = preview();
  const std::vector<vec4> later = preview();
  EXPECT_TRUE(later != earlier);
  while (!progression.done()) progression.step();
  Progress progress;
  progression.finish(progress);

  render::Renderer renderer(device);
  renderer.sync(job.scene, job.time);
  renderer.configure(job.input.params, job.input.size);
  while (renderer.advance(100, 1).samples < 1) continue;
  EXPECT_TRUE(download(device, progression.picture().pixels) == download(device, renderer.picture().pixels));
}

}  // namespace
}  // namespace lucida::viewer
