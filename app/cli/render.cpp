#include <algorithm>
#include <utility>

#include "app/base/wording.h"
#include "app/batch/outputs.h"
#include "app/batch/video.h"
#include "app/cli/commands.h"
#include "app/cli/device.h"
#include "app/cli/document.h"
#include "app/cli/interruption.h"
#include "app/cli/kernel_commands.h"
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

/// With no scene yet.
batch::ExportJob job_for(const Options& options) {
  return {.outputs = options.outputs,
          .sequence = options.sequence,
          .skip_existing = options.skip_existing,
          .part = options.samples && std::ranges::any_of(options.outputs, batch::is_exr),
          .checkpoint = options.checkpoint,
          .checkpoint_seconds = options.checkpoint_seconds,
          .finish_early = &finish_flag()};
}

void put_scene(const Options& options, const project::Document& document, batch::ExportJob& job) {
  job.document = document;
  job.kernel = picture_kernel(options, document);
  job.sequence.views = chosen_views(options, document);
  job.inputs = {options.scene};
}

void render_one(const Options& options) {
  const project::OpenedDocument opened = open_scene(options);
  batch::ExportJob job = job_for(options);
  put_scene(options, opened.document, job);
  RenderReport report{.device = open_device(options)};
  report.result = export_with_bar(report.device, job);
  std::vector<std::string>& warnings = report.result.warnings;
  warnings.insert(warnings.begin(), opened.warnings.begin(), opened.warnings.end());
  options.format == Format::kJson ? json::print_render(report) : text::print_render(report);
  if (report.result.finished_early) throw Cancelled();
}

/// Each model is opened as the only scene of the same command line would be.
batch::ModelBatch batch_for(Options options) {
  batch::ModelBatch models{.models = std::exchange(options.batch, {}), .common = job_for(options)};
  models.common.document = read_scene(options).document;
  models.open = [options](const std::string& model, batch::ExportJob& job) {
    Options own = options;
    own.scene = model;
    const project::OpenedDocument opened = read_scene(own);
    put_scene(own, opened.document, job);
    return opened.warnings;
  };
  return models;
}

batch::BatchResult export_with_bar(const Device& device, batch::ModelBatch models, Format format) {
  ProgressBar bar;
  const std::size_t count = models.models.size();
  // Models that took no time would make the time left too short.
  std::size_t skipped = 0;
  models.on_status = [&](std::size_t model, const batch::ExportStatus& status, float share) {
    if (status.stage != batch::ExportStatus::Stage::kRendering) return;
    bar.update((static_cast<double>(model - skipped) + share) / static_cast<double>(count - skipped),
               formatted("model {} of {}, {}", model + 1, count, describe(status)));
  };
  models.on_outcome = [&](std::size_t model, const batch::ModelOutcome& outcome) {
    using enum batch::ModelOutcome::Status;
    bar.clear();
    skipped += outcome.status == kSkipped ? 1 : 0;
    const std::string& name = models.models[model];
    for (const std::string& warning : outcome.result.warnings)
      print_warning(name.empty() ? warning : formatted("{}: {}", name, warning));
    if (outcome.status == kFailed) print_message(outcome.error);
    if (outcome.status == kRendered && format == Format::kText)
      text::print_model(model, count, outcome.result);
  };
  // A picture with too few samples would later be skipped as finished.
  defer_first_signal(Response::kCancel, Response::kCancel);
  return export_models(device, models, signal_progress());
}

void render_batch(const Options& options) {
  const Stopwatch clock;
  batch::ModelBatch models = batch_for(options);
  BatchReport report{.models = options.batch, .device = open_device(options)};
  report.result = export_with_bar(report.device, std::move(models), options.format);
  report.interrupted = report.result.stopped_by && signal_progress().cancelled();
  report.total_ms = clock.ms();
  options.format == Format::kJson ? json::print_batch(report) : text::print_batch(report);
  if (report.result.stopped_by) std::rethrow_exception(report.result.stopped_by);
  if (const std::size_t failed = report.result.count(batch::ModelOutcome::Status::kFailed); failed > 0)
    throw Error(formatted("{} of {} failed", with_commas(failed), counted(options.batch.size(), "model")));
}

}  // namespace

void render(const Options& options) {
  quit_cleanly_on_signals();
  options.batch.empty() ? render_one(options) : render_batch(options);
}

}  // namespace lucida::cli
