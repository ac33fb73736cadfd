#include "kernels/integrator/path_tracer.h"

#include <algorithm>
#include <utility>

#include "kernels/core/error.h"
#include "kernels/exec/timer.h"

namespace lucida::kernels {
namespace {

/// This many make the end of a batch, when the device has too little to do, cheap in comparison.
constexpr double kMaxPathsPerProcessor = 500000;
/// Fewer would leave the processor idle.
constexpr double kMinGpuPathsPerProcessor = 2048;
constexpr double kMinCpuPathsPerProcessor = 64;

template <class T>
View<std::byte> bytes_of(View<T> part) {
  return {reinterpret_cast<std::byte*>(part.data), part.size * sizeof(T)};
}

}  // namespace

PathTracer::PathTracer(const Device& device)
    : device_(device),
      backend_(device.is_cuda() ? make_gpu_backend(device) : make_cpu_backend()),
      photons_(device, *backend_),
      paths_per_ms_(device.processors() * (device.is_cuda() ? 1000 : 100)) {}

PathTracer::~PathTracer() = default;

void PathTracer::start(const RenderView& view, Accelerator& accelerator, SampleHook hook) {
  clear_film(view, accelerator);
  hook_ = std::move(hook);
  guiding_cache_ = {};
  moving_ = false;
  // Training iterations need every pixel, so they end before any tile can stop.
  training_.start(device_, view_.lens, adaptive_ ? AdaptiveSampling::kLeastSamples : Training::kNever);
  if (!learns()) training_.stop();
  // Their memory comes before that of the queues, which take what is left.
  training_.reserve();
  photons_.start(view_, accelerator, hook_ ? PhotonMapper::Scene::kBlurred : PhotonMapper::Scene::kStill);
}

void PathTracer::start_frame(const RenderView& view, Accelerator& accelerator) {
  RenderView frame = view;
  frame.settings.first_sample = std::exchange(moving_, true) ? position() : 0;
  frame.settings.frame = true;
  frame.settings.noise_threshold = 0;
  // Earlier frames and the filter average indirect light, so its time is better spent on more camera rays.
  frame.settings.roulette_scale = 0.25F;
  // Not the paths of the picture that follows when it comes to rest.
  frame.settings.seed = ~view.settings.seed;
  clear_film(frame, accelerator);
  hook_ = {};
  photons_.start(view_, accelerator, PhotonMapper::Scene::kFrame);
  if (learns()) {
    training_.start_frame(device_, view_.lens, position());
  } else {
    training_.stop();
    guiding_cache_ = {};
  }
  // It has missed nothing: the frames before it were the iteration's other samples.
  caught_up_pixels_ = pixels_;
}

void PathTracer::focus(const SampleMap& map, const Lens& lens) {
  map_ = map;
  focus_lens_ = lens;
  next_.first_pixel = map.chosen * kTilePixels;
}

void PathTracer::clear_film(const RenderView& view, Accelerator& accelerator) {
  view_ = view;
  view_.camera_interior = camera_interior_.find(view, accelerator);
  accelerator_ = &accelerator;
  const IntegratorSettings& settings = view_.settings;
  const ivec2 size = view_.lens.size();
  film_.reserve(device_, pixel_count(size));
  pixels_ = size.x * size.y;
  if (settings.aovs) {
    aovs_.reserve(device_, pixels_);
  } else {
    aovs_ = {};
  }
  if (settings.noise_threshold > 0) {
    (adaptive_ ? *adaptive_ : adaptive_.emplace())
        .start(device_, size, settings.noise_threshold, settings.transparent);
  } else {
    adaptive_.reset();
  }
  caught_up_samples_ = caught_up_pixels_ = 0;
  next_ = {};
  map_ = {};
}

template <class Visit>
void PathTracer::visit_state(u32& samples, const Visit& visit) const {
  visit(View<u32>{&samples, 1});
  visit(View<vec4>{film_.data(), pixels_});
  visit(View<Aovs>{aovs_.data(), aovs().size});
  if (adaptive_) adaptive_->visit_state(visit);
}

std::vector<std::byte> PathTracer::save() const {
  std::vector<std::byte> state;
  u32 samples = next_.first_sample;
  visit_state(samples, [&](auto part) {
    const View<std::byte> from = bytes_of(part);
    state.resize(state.size() + from.size);
    copy(device_, View<std::byte>{state.data() + state.size() - from.size, from.size}, from);
    device_.synchronize();
  });
  return state;
}

void PathTracer::resume(std::span<const std::byte> state) {
  std::size_t expected = 0;
  visit_state(next_.first_sample, [&](auto part) { expected += bytes_of(part).size; });
  if (state.size() != expected) throw Error("the saved samples are those of another picture");
  visit_state(next_.first_sample, [&](auto part) {
    const View<std::byte> to = bytes_of(part);
    copy(device_, to, {state.data(), to.size});
    state = state.subspan(to.size);
  });
  device_.synchronize();
  if (adaptive_) adaptive_->list_tiles();
}

int PathTracer::position() const {
  return static_cast<int>(view_.settings.first_sample + next_.first_sample);
}

double PathTracer::affordable_paths(double budget_ms) const {
  const double least = device_.is_cuda() ? kMinGpuPathsPerProcessor : kMinCpuPathsPerProcessor;
  return std::clamp(budget_ms * paths_per_ms_, least * device_.processors(),
                    kMaxPathsPerProcessor * device_.processors());
}

void PathTracer::show_moment(int sample) {
  if (!hook_) return;
  hook_(sample, view_);
  view_.camera_interior = camera_interior_.find(view_, *accelerator_);
}

/// A photon costs about as much as a path.
BatchReport PathTracer::trace_photons(int sample, double budget_ms) {
  // The samples before the picture's share its first pass.
  show_moment(std::max(sample, 0));
  return photons_.trace(view_, *accelerator_, sample, static_cast<u32>(affordable_paths(budget_ms)));
}

/// A render that starts late traces the training iterations that it has missed, a batch a call, without
/// adding them to the film.
void PathTracer::catch_up(double budget_ms) {
  const PathRecords records = training_.records(0);
  const u32 first = records.first_sample + caught_up_samples_;
  const u32 missed = std::min(training_.iteration_end(), position()) - first;
  if (!photons_.ready(static_cast<int>(first))) {
    trace_photons(static_cast<int>(first), budget_ms);
    return;
  }
  const u32 samples =
      hook_ ? 1 : std::min({missed, kMostBatchSamples, photons_.samples_left(static_cast<int>(first))});
  const u32 pixels = std::clamp(static_cast<u32>(affordable_paths(budget_ms)) / samples, 1U,
                                records.records_per_sample - caught_up_pixels_);
  render({caught_up_pixels_, pixels, first, samples, nullptr, records, records.stride}, 0, {});
  caught_up_pixels_ += pixels;
  if (caught_up_pixels_ < records.records_per_sample) return;
  caught_up_pixels_ = pixels_;
  if (samples < missed) {
    caught_up_samples_ += samples;
    caught_up_pixels_ = 0;
  } else if (training_.iteration_end() < position()) {
    guiding_cache_ = training_.finish_iteration();
    caught_up_samples_ = caught_up_pixels_ = 0;
  }
}

/// `first_sample` is the number that the batch's sample 0 has in the whole picture.
BatchReport PathTracer::render(const Batch& batch, u32 first_sample, const Film& film) {
  show_moment(static_cast<int>(first_sample + batch.first_sample));
  RenderView view = view_;
  photons_.attach(view);
  view.settings.first_sample = first_sample;
  view.guiding_cache = guiding_cache_;
  if (map_.chosen > 0) return render_with_focus(view, batch, film);
  return backend_->render(view, *accelerator_, batch, film);
}

/// The chosen tiles go with the first batch of the others, whose many short paths hide their few long ones.
BatchReport PathTracer::render_with_focus(const RenderView& view, const Batch& batch, const Film& film) {
  RenderView focused = view;
  focused.lens = focus_lens_;
  // A whole stratum of a sequence of their own.
  focused.settings.seed ^= 1U << 31;
  focused.settings.first_sample *= map_.samples;
  const Batch chosen{
      0, std::exchange(map_.chosen, 0) * kTilePixels, 0, map_.samples, map_.tiles, batch.records};
  return backend_->render_both(view, *accelerator_, batch, film, focused, chosen);
}

Batch PathTracer::plan(double budget_ms, int max_samples) {
  const double most = kMaxPathsPerProcessor * device_.processors();
  const double paths = affordable_paths(budget_ms);
  const u32 left = sampled_pixels() - next_.first_pixel;
  Batch batch{next_.first_pixel, left, next_.first_sample, 1, adaptive_ ? adaptive_->tiles() : map_.tiles};

  u32 room = std::min<u32>(max_samples - samples(), training_.iteration_end() - position());
  room = std::min({room, kMostBatchSamples, photons_.samples_left(position())});
  if (adaptive_) room = std::min(room, AdaptiveSampling::next_check(next_.first_sample) - next_.first_sample);
  // Running a little over is better than leaving a sliver of the picture for a batch of its own.
  if (std::min(1.3 * paths, most) < left) {
    batch.pixels = static_cast<u32>(paths);
  } else if (next_.first_pixel == 0 && !hook_) {
    batch.samples = static_cast<u32>(std::clamp<double>(paths / left, 1, room));
  }
  if (position() + static_cast<int>(batch.samples) > training_.iteration_start())
    batch.records = training_.records(view_.settings.first_sample);
  return batch;
}

BatchReport PathTracer::advance(double budget_ms, int max_samples) {
  accelerator_->adopt_better_trees(false);
  BatchReport total;
  const Stopwatch clock;
  while (caught_up_pixels_ < pixels_ && training_.iteration_start() < position()) {
    catch_up(budget_ms - clock.ms());
    if (clock.ms() >= budget_ms / 2) return total;
  }
  caught_up_pixels_ = pixels_;
  while (samples() < max_samples && !converged()) {
    if (position() == training_.iteration_end()) guiding_cache_ = training_.finish_iteration();
    if (!photons_.ready(position())) {
      total += trace_photons(position(), budget_ms - clock.ms());
      if (clock.ms() >= budget_ms / 2) break;
      continue;
    }
    const Batch batch = plan(budget_ms - clock.ms(), max_samples);
    const Stopwatch batch_clock;
    total += render(batch, view_.settings.first_sample, writable_film());
    // A stretch of sky says little about the cost of the pixels after it, so the estimate rises slowly.
    paths_per_ms_ = std::min(batch.paths() / std::max(batch_clock.ms(), 1e-3), 2 * paths_per_ms_);
    next_.first_pixel += batch.pixels;
    if (next_.first_pixel == sampled_pixels()) {
      next_ = {0, 0, batch.first_sample + batch.samples, 0};
      if (adaptive_ && next_.first_sample == AdaptiveSampling::next_check(batch.first_sample))
        adaptive_->check_convergence(film(), next_.first_sample);
    }
    if (clock.ms() >= budget_ms / 2) break;
  }
  return total;
}

}  // namespace lucida::kernels
