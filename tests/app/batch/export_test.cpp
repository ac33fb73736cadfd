// The export as the viewer calls it. tests/app/cli covers the files that it makes.
#include "app/batch/export.h"

#include <algorithm>

#include "app/batch/outputs.h"
#include "app/io/image/image_io.h"
#include "app/project/inputs.h"
#include "app/project/project_file.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"
#include "tests/support/gltf.h"
#include "tests/support/read_image.h"
#include "tests/support/relative_mse.h"

namespace lucida::batch {
namespace {

LUCIDA_DEVICE_SUITE(Export);

ExportJob small_job(const test::TempFolder& folder) {
  ExportJob job{.document = {.source = "builtin:cornell", .size = {12, 8}},
                .outputs = {folder.path() / "a.png"}};
  lab::assign(job.document.params, "render.spp=3");
  return job;
}

TEST_P(Export, ProgressRisesToOneAcrossFramesOfALoadedScene) {
  const test::TempFolder folder;
  ExportJob job = small_job(folder);
  load_document(job.document);
  job.sequence = {.turntable_frames = 3};
  Progress progress;
  std::vector<float> shares;
  job.on_status = [&](const ExportStatus&) { shares.push_back(progress.share()); };
  const ExportResult result = export_document(device, job, progress);
  EXPECT_EQ(result.triangles, 36U);
  EXPECT_EQ(result.frames, 3);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(progress.share(), 1);
  EXPECT_EQ(test::read_image(folder.path() / "a_0002.png").size, ivec2(12, 8));
}

TEST_P(Export, CancellingAtAnyStageWritesNothing) {
  for (const auto stage :
       {ExportStatus::Stage::kLoading, ExportStatus::Stage::kRendering, ExportStatus::Stage::kFinishing}) {
    const test::TempFolder folder;
    ExportJob job = small_job(folder);
    Progress progress;
    job.on_status = [&](const ExportStatus& status) {
      if (status.stage == stage) progress.cancel();
    };
    EXPECT_THROW(export_document(device, job, progress), Cancelled);
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  }
}

TEST_P(Export, SavingTheModelOrTheSkyAgainInMidSequenceChangesNothing) {
  const test::TempFolder folder;
  ExportJob job = small_job(folder);
  job.document.source = folder.write("arm.glb", test::bending_strip().glb());
  io::write_image(folder.path() / "sky.exr", ImageF({2, 1}, {1, 2, 3, 1}));
  job.document.params.set(&render::Settings::Env::source, folder.path() / "sky.exr");
  job.document.params.set(&render::Settings::Scene::fps, 3);
  job.sequence.animates = true;
  Progress progress;
  job.outputs = {folder.path() / "a#.exr"};
  export_document(device, job, progress);

  job.outputs = {folder.path() / "b#.exr"};
  job.on_status = [&folder](const ExportStatus& status) {
    if (status.stage != ExportStatus::Stage::kRendering) return;
    folder.write("arm.glb", "half written");
    folder.write("sky.exr", "half written");
  };
  EXPECT_EQ(export_document(device, job, progress).frames, 3);
  const auto pixels = [&folder](const char* name) {
    return io::read_float_image(folder.path() / name).pixels;
  };
  const auto texts = [&folder](const char* name) {
    return io::decode_exr_header(read_file(folder.path() / name)).texts;
  };
  const auto close = [](vec4 a, vec4 b) { return distance(a, b) < 1e-4F; };
  EXPECT_TRUE(std::ranges::equal(pixels("b2.exr"), pixels("a2.exr"), close));
  EXPECT_FALSE(std::ranges::equal(pixels("b2.exr"), pixels("b1.exr"), close));
  EXPECT_EQ(texts("b2.exr"), texts("a2.exr"));
}

TEST_P(Export, FinishingEarlyKeepsTheFrameInProgressAndStartsNoOther) {
  const test::TempFolder folder;
  ExportJob job = small_job(folder);
  job.sequence.turntable_frames = 120;
  std::atomic<bool> finish = false;
  job.finish_early = &finish;
  job.on_status = [&finish](const ExportStatus& status) { finish = status.frame == 1; };
  Progress progress;
  const ExportResult result = export_document(device, job, progress);
  EXPECT_TRUE(result.finished_early);
  EXPECT_EQ(result.frames, 2);
  EXPECT_EQ(result.stats.samples, 1);
}

TEST_P(Export, EachFrameOfASequenceIsWhatItIsAlone) {
  const test::TempFolder folder;
  ExportJob job = small_job(folder);
  job.sequence = {.turntable_frames = 30};
  job.outputs = {folder.path() / "a#.png", folder.path() / "a#.pfm"};
  Progress progress;
  const ExportResult all = export_document(device, job, progress);
  EXPECT_EQ(all.outputs.size(), 60U);
  job.outputs = {folder.path() / "b#.pfm"};
  for (const int frame : {1, 14, 29}) {
    job.sequence.range = {frame, frame + 1};
    const vec3 mean = export_document(device, job, progress).mean;
    EXPECT_LT(test::relative_mse(io::read_float_image(frame_path(folder.path() / "a#.pfm", frame)),
                                 io::read_float_image(frame_path(job.outputs[0], frame))),
              1e-8);
    EXPECT_EQ(distance(mean, all.mean) < 1e-5F, frame == 29);
  }
}

TEST_P(Export, AFrameThatCannotBeWrittenStopsTheLaterOnesAndTheCheckpoint) {
  const test::TempFolder folder;
  const std::filesystem::path blocked = folder.path() / "b3.jpg";
  ExportJob job = small_job(folder);
  job.sequence = {.turntable_frames = 20};
  job.outputs = {folder.path() / "a#.png", folder.path() / "b#.jpg"};
  job.checkpoint = folder.path() / "checkpoint";
  job.on_status = [&blocked](const ExportStatus& status) {
    if (status.frame == 1) std::filesystem::create_directory(blocked);
  };
  Progress progress;
  EXPECT_THROW(export_document(device, job, progress), Error);
  for (int frame = 0; frame < 20; ++frame)
    EXPECT_EQ(std::filesystem::exists(frame_path(job.outputs[0], frame)), frame < 3) << frame;

  std::filesystem::remove(blocked);
  job.on_status = {};
  EXPECT_EQ(export_document(device, job, progress).frames, 17);
}

TEST_P(Export, CancellingASequenceKeepsTheFramesThatWereFinished) {
  const test::TempFolder folder;
  ExportJob job = small_job(folder);
  job.sequence = {.turntable_frames = 9};
  job.checkpoint = folder.path() / "checkpoint";
  Progress progress;
  job.on_status = [&progress](const ExportStatus& status) {
    if (status.frame == 5) progress.cancel();
  };
  EXPECT_THROW(export_document(device, job, progress), Cancelled);
  EXPECT_TRUE(std::filesystem::exists(folder.path() / "a_0004.png"));
  job.on_status = {};
  Progress again;
  EXPECT_EQ(export_document(device, job, again).frames, 4);
}

TEST_P(Export, RepairingAnEarlyFrameForgetsNothingOfTheLaterOnes) {
  const test::TempFolder folder;
  ExportJob job = small_job(folder);
  job.sequence = {.turntable_frames = 6};
  // The name is not UTF-8.
  job.outputs = {folder.path() / "\xe9t\xe9#.png"};
  job.checkpoint = folder.path() / "checkpoint";
  const auto stop_within = [&](int frame) {
    Progress progress;
    ExportJob stopped = job;
    stopped.on_status = [&](const ExportStatus& status) {
      if (status.frame == frame && status.stage == ExportStatus::Stage::kRendering) progress.cancel();
    };
    EXPECT_THROW(export_document(device, stopped, progress), Cancelled);
  };
  const auto file = [&job](int frame) { return frame_path(job.outputs[0], frame); };
  Progress progress;
  stop_within(4);
  std::filesystem::remove(file(1));
  const ExportResult repaired = export_document(device, job, progress);
  EXPECT_EQ(repaired.outputs, (std::vector{file(1), file(4), file(5)}));
  EXPECT_GT(repaired.resumed_samples, 0);

  std::filesystem::remove(file(0));
  stop_within(0);
  EXPECT_EQ(export_document(device, job, progress).outputs, std::vector{file(0)});
}

TEST_P(Export, ARunThatGetsPastTheCheckpointsLockIsNoticed) {
  const test::TempFolder folder;
  ExportJob job = small_job(folder);
  job.checkpoint = folder.path() / "checkpoint";
  job.on_status = [&folder](const ExportStatus& status) {
    if (status.stage == ExportStatus::Stage::kRendering) folder.write("checkpoint", "from another machine");
  };
  Progress progress;
  const std::vector<std::string> warnings = export_document(device, job, progress).warnings;
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_NE(warnings[0].find("saved by another render"), std::string::npos);
}

TEST(SaveCapture, AScreenshotOpensAsItsDocument) {
  const test::TempFolder folder;
  project::Document document{.source = folder.write("models/a.obj", "v 0 0 0").string()};
  lab::assign(document.params, "view.exposure=2");
  save_capture(folder.path() / "shot.png", Image8({3, 2}), document);
  const project::Document opened = project::open_document(folder.path() / "shot.png").document;
  EXPECT_EQ(opened.source, document.source);
  EXPECT_EQ(opened.params, document.params);
  EXPECT_EQ(opened.size, ivec2(3, 2));
}

TEST(FramePath, NumbersTheNameAndNotTheFolder) {
  EXPECT_EQ(frame_path("a.png", 7), "a_0007.png");
  EXPECT_EQ(frame_path("take#1/v1.2.png", 7), "take#1/v1.2_0007.png");
  EXPECT_EQ(frame_path("#1 {}.###.exr", 7), "#1 {}.007.exr");
  EXPECT_EQ(frame_path("##.png", 1234), "1234.png");
}

}  // namespace
}  // namespace lucida::batch
