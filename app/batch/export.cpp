#include "app/batch/export.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <set>

#include "app/base/wording.h"
#include "app/batch/checkpointer.h"
#include "app/batch/export_checks.h"
#include "app/batch/export_files.h"
#include "app/batch/matte_names.h"
#include "app/batch/output_writer.h"
#include "app/batch/sampling.h"
#include "app/batch/staged_export.h"
#include "app/batch/steady_exposure.h"
#include "app/project/inputs.h"
#include "app/project/overrides.h"
#include "app/project/portable.h"
#include "app/project/project_file.h"
#include "app/render/scene_defaults.h"
#include "kernels/core/format.h"
#include "kernels/exec/timer.h"

namespace lucida::batch {
namespace {

namespace fs = std::filesystem;
using Stage = ExportStatus::Stage;

/// Long enough to keep a GPU busy, short enough for a progress bar and for stopping.
constexpr double kStepMs = 200;

}  // namespace

class StagedExport::Exporter {
 public:
  Exporter(const Device& device, ExportJob job, Progress& progress)
      : device_(device),
        job_(std::move(job)),
        progress_(progress),
        demo_(lab::find_demo(job_.document.demo)),
        base_(job_.document),
        takes_(take_names(job_.sequence)),
        writer_(device) {
    result_.demo = base_.demo;
  }

  void prepare() {
    check_options(job_);
    check_views(job_);
    if (base_.demo == lab::kPictureDemo && !(job_.kernel && device_.is_cuda()))
      throw Error(device_.is_cuda() ? "no kernel is running" : "a picture kernel needs a CUDA GPU to run on");
    // Loading can take long, so what can be known without the scene comes first.
    const Sequence& sequence = job_.sequence;
    const int count = sequence.still() ? 1 : std::max(sequence.turntable_frames, sequence.tour_frames);
    frames_ = sequence.range.value_or(Range{0, 1});
    if (count > 0) {
      choose_frames(count);
      if (skip()) return;
    }
    if (!job_.make_folders) check_files({frames_.begin, frames_.begin + 1});
    tell(Stage::kLoading, frames_.begin, 0);
    load();
    if (skip()) return;
    if (job_.make_folders) {
      for (const fs::path& file : files()) make_folder(file.parent_path());
    }
    check_files(frames_);
    check_videos();
    // Now, while the files are still those that were loaded.
    if (resumable() || std::ranges::any_of(job_.outputs, is_exr))
      fingerprinter_.emplace(base_, job_.sequence.animates);
    if (resumable())
      checkpointer_.emplace(job_, *fingerprinter_, sampling_params(base_.params, job_.part), frames_,
                            [this](const std::string& text) { warn(text); });
  }

  bool skipped() const { return skipped_; }
  std::vector<fs::path> files() const { return output_files(job_, frames_); }

  std::vector<fs::path> inputs() const {
    std::vector<fs::path> read = input_files(base_);
    read.insert(read.end(), job_.inputs.begin(), job_.inputs.end());
    return read;
  }

  void render_frames(render::Renderer& renderer) {
    const std::unique_ptr<lab::Demo> demo = demo_ != nullptr ? demo_->create(device_) : nullptr;
    if (demo) demo->sync(job_.kernel, base_.scene, render::time_from(base_.params));
    renderer_ = demo ? nullptr : &renderer;
    picture_ = demo ? static_cast<render::Progressive*>(demo.get()) : renderer_;
    try {
      for (; take_ < std::ssize(takes_) && !result_.finished_early; ++take_) export_frames();
    } catch (...) {
      writer_.finish();  // so that the checkpoint knows of every finished frame
      throw;
    }
    // Another scene may be loading by now.
    plan_.reset();
    base_ = {};
  }

  bool written() const { return writer_.idle(); }

  ExportResult finish() {
    writer_.finish();
    if (result_.stats.nonfinite_samples > 0)
      warn("dropped " + counted(result_.stats.nonfinite_samples, "non-finite sample"));
    return std::move(result_);
  }

 private:
  bool still() const { return job_.sequence.still(); }
  bool resumable() const { return !job_.checkpoint.empty(); }
  bool asked_to_finish() const { return job_.finish_early != nullptr && *job_.finish_early; }
  bool skip() { return skipped_ = job_.skip_existing && all_exist(files()); }
  bool path_traced() const { return demo_ == nullptr; }
  /// For a step that counts from 0 to 1 by itself, which would make a sequence's bar jump about.
  Progress* step_progress() { return still() && takes_.size() == 1 ? &progress_ : &unshown_; }

  void warn(const std::string& warning) {
    if (std::ranges::count(result_.warnings, warning) > 0) return;
    result_.warnings.push_back(warning);
    if (job_.on_warning) job_.on_warning(warning);
  }

  void tell(Stage stage, int frame, int samples) const {
    if (job_.on_status)
      job_.on_status(
          {stage, frame - frames_.begin, frames_.size(), samples, take_, static_cast<int>(takes_.size())});
  }

  /// With so much of this frame done.
  void report(int frame, double share) {
    const double of_take = (frame - frames_.begin + share) / frames_.size();
    progress_.report(static_cast<float>((take_ + of_take) / static_cast<double>(takes_.size())));
  }

  VideoSpec video_spec(const fs::path& path) const { return video_spec_of(path, base_, frames_.size()); }

  void check_videos() {
    for (const fs::path& path : videos()) {
      const VideoSpec spec = video_spec(path);
      check_video(spec);
      if (const ivec2 size = spec.stored_size(); size != spec.size)
        warn(
            formatted("an MP4's sides must be even, so it is {}x{}, with its edge repeated", size.x, size.y));
      if (spec.transparent && !spec.keeps_alpha())
        warn("an MP4 has no transparency, so it is over white; .webm and .gif have it");
    }
  }

  std::vector<fs::path> outputs_of(int frame) const { return files_of(job_, takes_[take_], frame); }
  std::vector<fs::path> videos() const { return files_of(job_, takes_[take_], {}); }

  void check_files(Range frames) const {
    const std::vector<fs::path> outputs = output_files(job_, frames);
    check_destinations(outputs, inputs());
    if (!resumable()) return;
    check_destinations({&job_.checkpoint, 1}, inputs());
    if (std::ranges::count(outputs, real_path(job_.checkpoint), real_path) > 0)
      throw UsageError(job_.checkpoint.string() + " cannot be both the checkpoint and an output");
  }

  /// Reads the models, and does all else that takes time in proportion to the scene.
  void load() {
    const Stopwatch clock;
    load_document(base_, &progress_);
    result_.load_ms = clock.ms();
    if (base_.uses_scene()) plan_frames();
    portable_ = portable_document(base_).params;
    described_ = describe(base_);
  }

  /// The scene in the document's own pose sets the view and the length of a sequence.
  void plan_frames() {
    given_ = base_.params;
    const int count = plan_.emplace(job_.sequence, base_).count();
    for (const std::string& warning : scene_warnings(base_)) warn(warning);
    base_.params = plan_->still();
    if (const scene::Model* opened = base_.scene.models.find({0})) base_.source = opened->source;
    result_.source = base_.source;
    base_.scene.nodes.for_each([this](Id<scene::Node> /*id*/, const scene::Node& node) {
      if (const auto* instance = std::get_if<scene::MeshInstance>(&node.content))
        result_.triangles += base_.scene.meshes[instance->mesh].triangles.size();
    });
    choose_frames(count);
  }

  void choose_frames(int count) {
    frames_ = job_.sequence.range.value_or(Range{0, count});
    if (frames_.begin >= count)
      throw UsageError(
          formatted("there is no frame {}: the sequence has the frames 0:{}", frames_.begin, count));
    frames_.end = std::min(frames_.end, count);
  }

  /// What a frame's files carry, so that they open with its picture.
  std::string settings_text(const Frames::Frame& shot, const fs::path& folder) const {
    Params params = shot.params;
    for (const auto& [param, value] : portable_.values()) {
      if (!params.is_set(param)) params.set_value(param, value);
    }
    if (metered_) {
      const Param exposure = &render::Settings::View::exposure;
      // Beyond the parameter's range, only the meter can bring the picture back.
      if (const double stops = view_of(params).exposure; stops >= exposure->min && stops <= exposure->max) {
        params.set_value(exposure, stops);
        params.set(&render::Settings::View::auto_exposure, false);
      }
    }
    if (shot.scene == base_.scene) return project_text(base_, std::move(params), described_, folder);
    project::Document turned = base_;
    turned.scene = shot.scene;
    return project_text(turned, std::move(params), describe(turned), folder);
  }

  render::Settings::View view_of(const Params& params) const {
    render::Settings::View view = params.get<render::Settings::View>();
    if (!metered_) return view;
    view.exposure += *metered_;
    view.auto_exposure = false;
    return view;
  }

  /// Starts this frame, from the checkpoint if that has some of it. Returns what came before.
  render::Stats start(int frame, const Frames::Frame& shot) {
    if (renderer_ != nullptr) renderer_->sync(shot.scene, render::time_from(shot.params));
    picture_->configure(
        without_costly_setup(sampling_params(shot.params, job_.part), device_, shot.scene, base_.size),
        base_.size);
    return checkpointer_ ? checkpointer_->resume(*picture_, frame) : render::Stats();
  }

  /// Advances by whole samples until a limit is reached, so that the picture and a checkpoint are whole.
  render::Stats converge(int frame, const Limits& limits, const render::Stats& before) {
    const Stopwatch clock;
    while (true) {
      render::Stats stats = picture_->stats();
      stats.rays += before.rays;
      stats.nonfinite_samples += before.nonfinite_samples;
      stats.render_ms += before.render_ms;
      const double ms = clock.ms();
      const double share = limits.share(stats, before.render_ms + ms);
      const bool done = stats.samples > 0 && (share >= 1 || asked_to_finish());
      // A finished frame of a sequence is kept by its files.
      const bool last_chance = progress_.cancelled() || (done && (still() || share < 1));
      writer_.poll();
      if (checkpointer_ && checkpointer_->due(stats, last_chance)) {
        writer_.finish();
        checkpointer_->keep(*picture_, frame, stats);
      }
      report(frame, std::min(share, 1.0));
      tell(Stage::kRendering, frame, stats.samples);
      if (done) {
        result_.finished_early = share < 1;
        return stats;
      }

      const double step_ms = std::min(kStepMs, limits.ms - before.render_ms - ms);
      const double affordable = step_ms * (stats.samples - before.samples) / std::max(ms, 1e-3);
      advance_to(stats.samples +
                 static_cast<int>(std::clamp<double>(affordable, 1, limits.samples - stats.samples)));
    }
  }

  void advance_to(int samples) {
    for (render::Stats stats = picture_->stats(); stats.samples < samples && !stats.converged;
         stats = picture_->stats()) {
      if (progress_.cancelled() && !resumable()) throw Cancelled();
      picture_->advance(kStepMs, samples);
    }
  }

  /// Nothing unless an EXR will hold the samples as they were traced.
  std::optional<SampleRecord> sample_record(const Frames::Frame& shot, int samples) const {
    if (!keeps_samples(shot.params, job_.part) || !path_traced() ||
        std::ranges::none_of(job_.outputs, is_exr))
      return std::nullopt;
    SampleRecord record = record_samples(*fingerprinter_, shot.params, samples);
    if (shot.scene != base_.scene) record.fingerprint.emplace_back("--turntable-lights", "still");
    return record;
  }

  /// Of the frame that has just converged. Null unless a file will hold them.
  std::shared_ptr<const Compositing> compositing_layers() {
    if (!path_traced() || !base_.params[&render::Settings::Render::layers] ||
        std::ranges::none_of(job_.outputs, is_exr))
      return nullptr;
    const kernels::Ground::Mode ground = base_.params[&render::Settings::Ground::mode];
    if (!matte_names_) matte_names_ = matte_names(base_.scene, ground != kernels::Ground::Mode::kOff);
    return std::make_shared<const Compositing>(Compositing{
        renderer_->mattes(matte_names_->nodes, matte_names_->ground, progress_), matte_names_->manifests});
  }

  std::vector<int> frame_order() const {
    std::vector<int> order(frames_.size());
    std::iota(order.begin(), order.end(), frames_.begin);
    const std::optional<int> unfinished = checkpointer_ ? checkpointer_->unfinished_frame() : std::nullopt;
    std::ranges::stable_partition(order, [unfinished](int frame) { return frame == unfinished; });
    return order;
  }

  bool is_done(int frame) const {
    if (job_.skip_existing && videos().empty() && all_exist(outputs_of(frame))) return true;
    if (!checkpointer_ || !checkpointer_->has_written(frame)) return false;
    progress_.check_cancelled();
    return true;
  }

  void export_frames() {
    if (take_ > 0) {
      base_.params = given_;
      base_.params = plan_.emplace(job_.sequence, base_, take_).still();
    }
    ++result_.views;
    if (const auto view = base_.params.get<render::Settings::View>();
        !still() && view.auto_exposure && view.pass == render::Aov::kColor)
      metered_ = metered_exposure(device_, *renderer_, *plan_, base_.size, progress_);
    for (const fs::path& path : videos()) writer_.open_video(video_spec(path));
    std::optional<render::Picture> last;
    std::set<int> exported;
    for (const int frame : frame_order()) {
      if (result_.finished_early) break;
      if (is_done(frame)) continue;
      last = export_frame(frame);
      exported.insert(frame);
    }
    for (const int frame : exported)
      std::ranges::move(outputs_of(frame), std::back_inserter(result_.outputs));
    if (last) result_.mean = mean_color(device_, *last);
    if (videos().empty()) return;
    tell(Stage::kEncoding, frames_.end - 1, result_.stats.samples);
    writer_.close_videos(progress_);
    std::ranges::copy(videos(), std::back_inserter(result_.videos));
  }

  render::Picture export_frame(int frame) {
    tell(Stage::kLoading, frame, 0);
    const Frames::Frame shot = plan_ ? plan_->at(frame) : Frames::Frame{base_.params, base_.scene};
    const Params& params = shot.params;
    const render::Stats before = start(frame, shot);
    result_.resumed_samples += before.samples;
    const Limits limits(*picture_, params);
    if (before.samples > limits.samples)
      warn(
          formatted("the checkpoint already has {} samples, and the picture keeps them all", before.samples));
    const render::Stats stats = converge(frame, limits, before);
    // Samples that the noise threshold made needless leave no gap.
    const std::optional<SampleRecord> record =
        sample_record(shot, stats.converged ? limits.samples : stats.samples);

    tell(Stage::kFinishing, frame, stats.samples);
    const std::shared_ptr<const Compositing> compositing = compositing_layers();
    const render::Picture picture = picture_->final_picture(step_progress());
    const Capture capture{picture,
                          view_of(params),
                          [&](const fs::path& folder) { return settings_text(shot, folder); },
                          layers_to_write(picture, params, job_.part),
                          record,
                          compositing};
    report(frame, 1);
    OutputWriter::OnWritten on_written;
    if (checkpointer_ && !still() && !result_.finished_early)
      on_written = [this, frame](std::span<const u32> checksums) { checkpointer_->pass(frame, checksums); };
    writer_.write(capture, outputs_of(frame), on_written);
    result_.size = capture.picture.size;
    add_to_result(stats);

    if (result_.finished_early) {
      warn(formatted("stopped early: {} has only {} a pixel",
                     still() ? "the picture" : formatted("frame {}", frame),
                     counted(stats.samples, "sample")));
    }
    result_.finished_early |=
        asked_to_finish() && (frame + 1 < frames_.end || take_ + 1 < std::ssize(takes_));
    return capture.picture;
  }

  void add_to_result(render::Stats stats) {
    stats.rays += result_.stats.rays;
    stats.nonfinite_samples += result_.stats.nonfinite_samples;
    stats.render_ms += result_.stats.render_ms;
    result_.stats = std::move(stats);
    ++result_.frames;
  }

  const Device& device_;
  const ExportJob job_;
  Progress& progress_;
  Progress unshown_{&progress_};
  const lab::DemoInfo* demo_;
  ExportResult result_;
  /// The job's document and, once that is loaded, its scene's defaults.
  project::Document base_;
  /// The document's own, before any view.
  Params given_;
  /// See take_names().
  std::vector<std::string> takes_;
  int take_ = 0;
  /// None for a demo.
  std::optional<Frames> plan_;
  /// The stops that stand in for auto exposure in a sequence.
  std::optional<double> metered_;
  /// As a project of `base_` holds them.
  Params portable_;
  project::Overrides described_;
  std::optional<Fingerprinter> fingerprinter_;
  std::optional<MatteNames> matte_names_;
  Range frames_;
  std::optional<Checkpointer> checkpointer_;
  bool skipped_ = false;
  /// While it renders.
  render::Progressive* picture_ = nullptr;
  /// `picture_`, unless that is a demo's.
  render::Renderer* renderer_ = nullptr;
  OutputWriter writer_;
};

StagedExport::StagedExport(const Device& device, const ExportJob& job, Progress& progress)
    : exporter_(std::make_unique<Exporter>(device, with_defaults(job), progress)) {
  exporter_->prepare();
}

StagedExport::~StagedExport() = default;
bool StagedExport::skipped() const { return exporter_->skipped(); }
std::vector<fs::path> StagedExport::files() const { return exporter_->files(); }
std::vector<fs::path> StagedExport::inputs() const { return exporter_->inputs(); }
void StagedExport::render(render::Renderer& renderer) { exporter_->render_frames(renderer); }
bool StagedExport::written() const { return exporter_->written(); }
ExportResult StagedExport::finish() { return exporter_->finish(); }

ExportResult export_document(const Device& device, const ExportJob& job, Progress& progress) {
  StagedExport staged(device, job, progress);
  device.activate();
  render::Renderer renderer(device);
  if (!staged.skipped()) staged.render(renderer);
  return staged.finish();
}

}  // namespace lucida::batch
