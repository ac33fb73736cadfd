#include <algorithm>

#include "app/base/wording.h"
#include "app/batch/outputs.h"
#include "app/batch/video.h"
#include "app/cli/commands.h"
#include "app/cli/document.h"
#include "app/cli/interruption.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "kernels/core/format.h"

namespace lucida::cli {
namespace {

std::string describe(const batch::ExportStatus& status) {
  std::string text;
  if (status.views > 1) add_to_list(text, formatted("view {} of {}", status.view + 1, status.views));
  if (status.frames > 1) add_to_list(text, formatted("frame {} of {}", status.frame + 1, status.frames));
  add_to_list(text, formatted("{} spp", status.samples));
  return text;
}

batch::ExportResult export_with_bar(const Device& device, batch::ExportJob job) {
  ProgressBar bar;
  const bool video = std::ranges::any_of(job.outputs, batch::is_video);
  job.on_status = [&](const batch::ExportStatus& status) {
    if (status.stage != batch::ExportStatus::Stage::kRendering) return;
    // Half a video is not worth an older whole one. Cancelling saves a checkpoint, and ends ffmpeg.
    defer_first_signal(video ? Response::kCancel : Response::kFinish,
                       video || !job.checkpoint.empty() ? Response::kCancel : Response::kQuit);
    bar.update(signal_progress().share(), describe(status));
  };
  job.on_warning = [&bar](const std::string& warning) {
    bar.clear();
    print_warning(warning);
  };
  return export_document(device, job, signal_progress());
}

}  // namespace

void render(const Options& options) {
  quit_cleanly_on_signals();
  const project::OpenedDocument opened = open_scene(options);
  batch::Sequence sequence = options.sequence;
  sequence.views = chosen_views(options, opened.document);
  const batch::ExportJob job{.document = opened.document,
                             .outputs = options.outputs,
                             .sequence = sequence,
                             .inputs = {options.scene},
                             .part = options.samples && std::ranges::any_of(options.outputs, batch::is_exr),
                             .checkpoint = options.checkpoint,
                             .checkpoint_seconds = options.checkpoint_seconds,
                             .finish_early = &finish_flag()};
  RenderReport report{.demo = job.document.demo, .device = open_device(options)};
  report.result = export_with_bar(report.device, job);
  std::vector<std::string>& warnings = report.result.warnings;
  warnings.insert(warnings.begin(), opened.warnings.begin(), opened.warnings.end());
  options.format == Format::kJson ? json::print_render(report) : text::print_render(report);
  if (report.result.finished_early) throw Cancelled();
}

}  // namespace lucida::cli
