#include "app/viewer/engine/progression.h"

#include <algorithm>
#include <utility>

#include "kernels/exec/buffer.h"

namespace lucida::viewer {
namespace {

/// Short enough for edits to feel immediate, and far from any display watchdog.
constexpr double kBatchMs = 10;
/// A GPU's preview leaves a sixth of a 60 Hz frame for drawing, which takes turns with it on the same GPU.
/// The CPU trades some of that rate for a legible picture.
constexpr double kGpuPreviewMs = 14;
constexpr double kCpuPreviewMs = 30;
/// With no edit for this long, the movement is over.
constexpr double kSettleMs = 100;

/// The next step from a preview towards full resolution.
int finer_divider(int divider) { return divider > 3 ? divider / 2 : 1; }

}  // namespace

Progression::Progression(const lab::DemoInfo* demo, const Device& device)
    : device_(device), pacer_(device.is_cuda() ? kGpuPreviewMs : kCpuPreviewMs) {
  if (demo != nullptr) {
    std::unique_ptr<lab::Demo> made = demo->create(device);
    demo_ = made.get();
    source_ = std::move(made);
  } else {
    auto renderer = std::make_unique<render::Renderer>(device);
    renderer_ = renderer.get();
    source_ = std::move(renderer);
  }
}

void Progression::restart(const Job& job) {
  picture_.reset();
  if (demo_ != nullptr) demo_->sync(job.kernel, job.scene, job.time);
  if (renderer_ != nullptr) {
    const Stopwatch watch;
    renderer_->sync(job.scene, job.time);
    sync_ms_ = watch.ms();
    // Such an edit as a new name changes nothing that can be seen.
    if (renderer_->stats().samples > 0 && job.input.size == input_.size &&
        job.input.params.invalidated_since(input_.params) < Invalidates::kAccumulation)
      return retarget(job.input);
  }
  input_ = job.input;
  nodes_.reset();
  reset(pacer_.divider(), true);
  previewing_ = true;
  since_edit_ = {};
}

void Progression::retarget(const lab::DemoInput& input) {
  input_ = input;
  configure();
  ++version_;
}

void Progression::finish(Progress& progress) {
  picture_.reset();
  picture_ = source_->final_picture(&progress);
  finished_ = true;
  ++version_;
}

const render::Picture& Progression::picture() {
  if (!picture_) picture_ = source_->picture();
  return *picture_;
}

std::optional<RayCaster> Progression::rays() const {
  if (renderer_ == nullptr) return std::nullopt;
  return RayCaster(*renderer_, size_);
}

ivec2 Progression::nodes_size() const {
  return render::divided_size(input_.size, std::max(divider_, settled() ? 1 : 2));
}

void Progression::trace_nodes() {
  const Stopwatch watch;
  const ivec2 size = nodes_size();
  nodes_ = std::make_shared<const NodeLayer>(size, download(device_, renderer_->node_ids(size)));
  nodes_ms_ = settled() ? 0 : watch.ms();
}

void Progression::configure() {
  picture_.reset();
  finished_ = false;
  const render::Settings settings = render::settings_from(input_.params);
  joins_frames_ = joins_frames_ && joins_frames(settings);
  if (joins_frames_) {
    const render::FramePlan frame(device_, input_.size, divider_, pacer_.extra_paths());
    size_ = frame.size;
    renderer_->configure_frame(settings, size_, frame.quality);
  } else {
    size_ = render::divided_size(input_.size, divider_);
    source_->configure(input_.params, size_);
  }
  stats_ = source_->stats();
}

void Progression::reset(int divider, bool moving) {
  divider_ = demo_ == nullptr || demo_->has_previews() ? divider : 1;
  joins_frames_ = moving && renderer_ != nullptr;
  first_sample_ms_ = 0;
  configure();
}

void Progression::advance(double budget_ms, int max_samples) {
  const int before = stats_.samples;
  const Stopwatch watch;
  picture_.reset();
  stats_ = source_->advance(budget_ms, max_samples);
  if (stats_.samples > 0 && (previewing_ || joins_frames_)) {
    // A preview's time includes its denoising, and a frame counts towards the next only once it is made.
    picture();
    device_.synchronize();
  }
  if (before == 0) first_sample_ms_ += watch.ms();
  if (stats_.samples != before) ++version_;
}

void Progression::step_preview() {
  advance(2 * pacer_.target_ms(), 1);
  if (stats_.samples > 0) {
    previewing_ = false;
    ++version_;
    pacer_.finished(first_sample_ms_ + std::exchange(nodes_ms_, 0));
  } else if (first_sample_ms_ > 3 * pacer_.target_ms() && divider_ < render::FramePacer::kMaxDivider) {
    pacer_.abandoned();
    reset(pacer_.divider(), true);
  }
}

void Progression::step() {
  if (previewing_) return step_preview();
  if (stats_.samples > 0 && provisional() && settled()) {
    reset(finer_divider(divider_), finer_divider(divider_) > 1);
  } else if (stats_.samples > 0 && joins_frames_) {
    reset(divider_, true);
  }
  if (at_limit()) return;
  const int limit = divider_ > 1 && settled() ? 1 : input_.params[&render::Settings::Render::spp];
  advance(settled() ? kBatchMs : std::clamp(time_left_ms(), 1.0, kBatchMs), limit);
}

double Progression::pause_ms() const {
  if (previewing_ || settled()) return 0;
  const bool room_for_a_sample = !at_limit() && time_left_ms() > std::max(first_sample_ms_, 1.0);
  return room_for_a_sample ? 0 : kSettleMs - since_edit_.ms();
}

bool Progression::settled() const { return since_edit_.ms() >= kSettleMs; }

bool Progression::at_limit() const {
  if (previewing_ || stats_.samples == 0) return false;
  const double seconds = input_.params[&render::Settings::Render::seconds];
  return !source_->refines() || stats_.converged ||
         stats_.samples >= input_.params[&render::Settings::Render::spp] ||
         (seconds > 0 && stats_.render_ms >= 1000 * seconds);
}

ivec2 Progression::full_size(const render::Picture& picture) const {
  return picture.size == size_ ? input_.size : picture.size;
}

}  // namespace lucida::viewer
