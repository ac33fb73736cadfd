// What the frames of a sequence show, against scenes that were posed so.
#include "app/batch/sequence.h"

#include <algorithm>

#include "app/batch/export.h"
#include "app/batch/turntable.h"
#include "app/io/image/image_io.h"
#include "app/project/inputs.h"
#include "app/project/project_file.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"
#include "tests/support/gltf.h"
#include "tests/support/model_builder.h"
#include "tests/support/read_image.h"
#include "tests/support/relative_mse.h"

namespace lucida::batch {
namespace {

LUCIDA_DEVICE_SUITE(Sequences);

ExportJob arm_job(const test::TempFolder& folder) {
  ExportJob job{
      .document = {.source = folder.write("arm.glb", test::bending_strip().glb()), .size = {24, 16}}};
  for (const char* text :
       {"render.spp=64", "camera.eye=0,2,5", "camera.target=0,0.5,0", "env.source=sky", "scene.fps=4"})
    lab::assign(job.document.params, text);
  load_document(job.document);
  return job;
}

TEST_P(Sequences, UnderStillLightsAFrameIsTheModelTurnedByItselfAtItsTime) {
  const test::TempFolder folder;
  ExportJob job = arm_job(folder);
  scene::Scene& scene = job.document.scene;
  for (const char* text : {"ground.mode=matte", "ground.height=-0.1", "env.strength=0.2", "render.spp=256"})
    lab::assign(job.document.params, text);
  using enum scene::Light::Kind;
  for (const scene::Light& light :
       {scene::Light{.kind = kSoft, .position = {2, 3, 2}, .intensity = 20, .radius = 0.5F},
        scene::Light{.kind = kSpot, .position = {-2, 3, 2}, .direction = {2, -3, -2}, .intensity = 30}})
    add_light(scene, scene::PosedScene(scene), light);
  job.sequence = {
      .turntable_frames = 9, .animates = true, .lights = Sequence::Lights::kStill, .range = Range{0, 9}};
  job.outputs = {folder.path() / "a#.pfm"};
  Progress progress;
  EXPECT_EQ(export_document(device, job, progress).frames, 9);

  job.sequence = {};
  job.outputs = {folder.path() / "b.pfm"};
  for (const int frame : {1, 4, 7}) {
    scene.nodes.edit(scene.models[{0}].root).pose.rotate.y = 40.0F * static_cast<float>(frame);
    job.document.params.set(&render::Settings::Scene::time, frame % 4 / 4.0);  // the clip lasts a second
    export_document(device, job, progress);
    EXPECT_LT(test::relative_mse(io::read_float_image(frame_path(folder.path() / "a#.pfm", frame)),
                                 io::read_float_image(job.outputs[0])),
              3e-3)
        << frame;
  }
}

TEST_P(Sequences, AutoExposureIsTheSameInEveryFrameAndInEveryRun) {
  const test::TempFolder folder;
  ExportJob job = arm_job(folder);
  for (const char* text : {"env.source=40,40,40", "view.auto_exposure=on", "render.clay=0.1",
                           "camera.eye=0,0.5,2", "view.tone_map=linear"})
    lab::assign(job.document.params, text);
  job.sequence = {.turntable_frames = 12};
  job.outputs = {folder.path() / "a#.png"};
  Progress progress;
  export_document(device, job, progress);
  const auto sky = [&folder](const char* name, int frame) {
    return int{
        std::ranges::max(test::read_image(frame_path(folder.path() / name, frame)).pixels, {}, &Rgba8::g).g};
  };
  EXPECT_GT(sky("a#.png", 0), 118);  // middle grey
  EXPECT_LT(sky("a#.png", 0), 200);
  for (int frame = 1; frame < 12; ++frame) EXPECT_EQ(sky("a#.png", frame), sky("a#.png", 0)) << frame;

  job.sequence.range = {3, 4};
  job.outputs = {folder.path() / "b#.png"};
  export_document(device, job, progress);
  EXPECT_EQ(sky("b#.png", 3), sky("a#.png", 0));
  export_document(device,
                  {project::open_document(folder.path() / "b3.png").document, {folder.path() / "c3.png"}},
                  progress);
  EXPECT_EQ(sky("c#.png", 3), sky("a#.png", 0));
}

TEST(Turntable, OnlyTheLightsThatAreNoPartOfTheModelStay) {
  test::ModelBuilder model;
  const Id<scene::Node> square = model.square("square");
  const auto in_file = [&model](const scene::Light& light) {
    return model.add({.parent = test::ModelBuilder::kRoot, .content = light});
  };
  in_file({.position = {1, 1, 0}});
  const Id<scene::Node> key = in_file({.position = {1, 4, 3}});
  const Id<scene::Node> sun = in_file({.kind = scene::Light::Kind::kSun, .position = {1, 1, 0}});
  scene::Scene scene = model.finish();
  const Id<scene::Node> added = scene.nodes.add({.content = scene::Light{.position = {1, 1, 0}}});
  const Id<scene::Node> overhead =
      scene.nodes.add({.content = scene::Light{.kind = scene::Light::Kind::kRectangle, .roll = 20}});
  const Id<scene::Node> aslant =
      scene.nodes.add({.content = scene::Light{
                           .kind = scene::Light::Kind::kRectangle, .direction = {1, -2, 3}, .roll = -150}});
  scene.nodes.add({.parent = square, .content = scene::Light{.position = {9, 9, 9}}});
  scene.nodes.edit(test::ModelBuilder::kRoot).pose = {
      .move = {1, 2, 3}, .rotate = {10, 20, 30}, .scale = {1, 2, 3}};

  const scene::PosedScene before(scene);
  const scene::NodeList lights = studio_lights(before);
  EXPECT_EQ(lights, (scene::NodeList{key, sun, added, overhead, aslant}));
  const scene::PosedScene after(with_nodes_turned(before, lights, {{1, 0, 0}, 90}));
  for (const Id<scene::Node> id : lights) {
    const scene::Light was = world_light(before, id);
    const scene::Light now = world_light(after, id);
    EXPECT_LT(distance(now.position, glm::dvec3(1 + was.position.z, was.position.y, 1 - was.position.x)),
              1e-5F);
    EXPECT_LT(distance(now.direction, vec3(was.direction.z, was.direction.y, -was.direction.x)), 1e-5F);
    const vec3 width = was.width_axis();
    EXPECT_TRUE(!was.is_panel() || distance(now.width_axis(), vec3(width.z, width.y, -width.x)) < 1e-5F);
  }
}

}  // namespace
}  // namespace lucida::batch
