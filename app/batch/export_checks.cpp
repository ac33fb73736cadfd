#include "app/batch/export_checks.h"

#include <algorithm>

#include "app/batch/placeholders.h"
#include "app/batch/sampling.h"
#include "app/io/image/image_io.h"
#include "kernels/core/format.h"
#include "kernels/denoise/oidn_library.h"

namespace lucida::batch {
namespace {

namespace fs = std::filesystem;

void check_picture_name(const fs::path& path) {
  try {
    io::is_float_output(path);
  } catch (const UsageError& error) {
    throw UsageError(formatted("{}, and a video's in .mp4, .webm or .gif", error.what()));
  }
}

}  // namespace

ExportJob with_defaults(ExportJob job) {
  if (job.document.size == ivec2(0)) job.document.size = kDefaultExportSize;
  // Scripts for release 0.1 count on turning lights, and have neither a video nor a look.
  const bool studio = std::ranges::any_of(job.outputs, is_video) ||
                      job.document.params[&render::Settings::Scene::look] != render::Look::kNone;
  if (!job.sequence.lights) job.sequence.lights = studio ? Sequence::Lights::kStill : Sequence::Lights::kTurn;
  return job;
}

void check_options(const ExportJob& job) {
  const project::Document& document = job.document;
  const bool still = job.sequence.still();
  const bool path_traced = document.path_traced();
  const auto refuse = [&document](std::string_view why) {
    throw UsageError(formatted("the demo '{}' {}", document.demo, why));
  };
  if (!has_picture(lab::find_demo(document.demo)))
    refuse(formatted("has no picture: run `lucida bench {}`", document.demo));
  if (!still && !path_traced) refuse("has no scene to turn or animate");
  if (job.part && !path_traced) refuse("cannot render a range of samples");
  if (job.part) check_part(document.params);
  if (const auto range = job.sequence.range; range && (still || range->begin < 0 || range->size() < 1))
    throw UsageError("a range of frames needs a turntable, a tour or an animation, and at least one frame");
  if (!job.sequence.views.empty() && !path_traced) refuse("has no camera");
  for (const fs::path& path : job.outputs) {
    if (!is_video(path)) {
      check_picture_name(path);
      continue;
    }
    if (still)
      throw UsageError(path.string() +
                       ": a video needs something that moves. Give --turntable, --tour or --animate");
    if (!job.checkpoint.empty()) {
      throw UsageError(path.string() +
                       ": a video cannot be resumed. Leave out --checkpoint, or render numbered frames");
    }
    check_video(video_spec_of(path, document, 1));
    check_encoder(path);
  }
  if (path_traced && !job.part &&
      document.params[&render::Settings::Render::denoise] == render::Denoise::kOidn) {
    [[maybe_unused]] const kernels::OidnLibrary installed;
  }
}

void check_views(const ExportJob& job) {
  const Sequence& sequence = job.sequence;
  if (sequence.tour_frames > 0 && sequence.turntable_frames > 0)
    throw UsageError("a tour cannot be a turntable too");
  if (sequence.tour_frames > 0 && sequence.views.size() < 2)
    throw UsageError("a tour needs two or more views, which the viewer saves in a project");
  const std::size_t takes = sequence.takes().size();
  if (takes > 1 && !job.checkpoint.empty())
    throw UsageError("a checkpoint holds one view: name it with --view");
  for (const fs::path& path : job.outputs) {
    if (takes > 1 && !names_view(path))
      throw UsageError(formatted("{}: each view needs a file of its own, so put {} in the name",
                                 path.string(), kViewPlaceholder));
    if (takes == 0 && names_view(path)) {
      throw UsageError(
          formatted("{}: {} stands for a view's name, but {}", path.string(), kViewPlaceholder,
                    sequence.tour_frames > 0 ? "a tour has several" : "the scene has no saved views"));
    }
  }
}

VideoSpec video_spec_of(const fs::path& path, const project::Document& document, int frames) {
  return {path, document.size, document.params[&render::Settings::Scene::fps], frames,
          document.params[&render::Settings::Render::transparent]};
}

}  // namespace lucida::batch
