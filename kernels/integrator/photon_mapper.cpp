#include "kernels/integrator/photon_mapper.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "kernels/exec/timer.h"
#include "kernels/photon/aim_planning.h"

namespace lucida::kernels {
namespace {

constexpr double kPhotonsPerPath = 0.2;
/// A frame has little but its own pass to show.
constexpr double kPhotonsPerFramePath = 0.4;
constexpr u32 kLeastPhotonsPerSample = 1024;
/// The table has this many slots for each deposit that is expected, and no more than this in all.
constexpr double kSlotsPerDeposit = 1.6;
constexpr u32 kMostSlots = 1U << 22;
/// A pass is not longer for a picture than it takes to have this many paths.
constexpr u32 kPassPaths = 1U << 23;

/// Of the first passes. A picture with few pixels has voxels no wider than kWidestVoxel radians.
constexpr float kVoxelPixels = 2.5F;
constexpr float kWidestVoxel = 0.01F;
constexpr float kMediumVoxels = 4;

constexpr u32 kTrialPhotonsPerBin = 32;
/// Aimed photons are about this much denser than a trial's, where they matter.
constexpr float kAimingGain = 16;
constexpr int kFramesPerTrial = 16;
/// A trial delays its frame, so a flight that needs no photons seldom has one.
constexpr int kFramesPerIdleTrial = 256;
/// Photons take time and blur a little. They pay if caustics would add this many times the variance that the
/// picture has without them.
constexpr float kLeastGain = 4;
/// That variance counts as at least this, relative to a typical pixel.
constexpr float kLeastRelativeVariance = 0.05F;

/// Voxels shrink so that bias and noise fall together, and the picture converges.
PhotonGrid grid_for(const Lens& lens, int sample, u32 seed) {
  const float shrinking = std::pow(1 + static_cast<float>(sample) / 16, -1.0F / 6);
  const float distance = lens.orthographic() ? lens.focus() : 1;
  const float surface = std::min(kVoxelPixels * lens.pixel_width(1), kWidestVoxel * distance);
  const vec2 width =
      shrinking * vec2(surface, std::clamp(lens.slope() * distance / 64, surface, kMediumVoxels * surface));
  const auto random = [seed](u32 n) { return unit_float(hash32(seed, n)); };
  const vec3 axis = sample_cap({random(0), random(1)}, 2);
  return {.frame = Frame::around(axis, Frame::around(axis).to_world({sample_circle(random(2)), 0})),
          .shift = {random(3), random(4), random(5)},
          .scale = std::exp2(random(6)),
          .eye = lens.eye(),
          .spread = lens.orthographic() ? vec2(0) : width,
          .least = lens.orthographic() ? width : width * (0.01F * lens.focus())};
}

PhotonAim sources_of(const RenderView& view) {
  const LightProbabilities& kinds = view.light_probabilities;
  const auto distant = static_cast<u32>(kinds.distant > 0 ? view.lights.distant.size : 0);
  const auto local = static_cast<u32>(view.lights.emitters.size + view.lights.local.size);
  PhotonAim aim{.first_distant = kinds.environment > 0 ? 1U : 0U};
  aim.first_branch = aim.first_distant + std::min(distant, PhotonAim::kMostDistantSources);
  aim.sources = aim.first_branch +
                (kinds.tree > 0 ? std::bit_ceil(std::min(local, 1U << PhotonAim::kMostTreeDepth)) : 0);
  return aim;
}

}  // namespace

void PhotonMapper::start(const RenderView& view, const Accelerator& accelerator, Scene scene) {
  const bool follows = scene == Scene::kFrame && scene_ == Scene::kFrame;
  scene_ = scene;
  pixels_ = pixel_count(view.lens.size());
  possible_ = view.settings.caustics != Caustics::kOff && view.settings.max_bounces > 1 &&
              !view.casters.empty() && view.samples_lights();
  pass_.reset();
  const int period = plan_ && plan_->pays ? kFramesPerTrial : kFramesPerIdleTrial;
  if (!follows || !possible_ || ++frames_since_trial_ >= period) plan_.reset();
  if (!possible_) {
    keys_ = {};
    cells_ = {};
  } else if (!plan_ && view.settings.caustics == Caustics::kAuto) {
    variance_ = measure_variance(view, accelerator);
  }
}

/// Early passes are short, so that the voxels soon blur. A power of two, by which the pass's start divides.
int PhotonMapper::pass_samples(int sample) const {
  if (scene_ != Scene::kStill || sample <= 0) return 1;
  const u32 octave = std::bit_floor(static_cast<u32>(sample));
  const u32 longest = std::clamp(std::bit_floor(kPassPaths / pixels_), 1U, kMostBatchSamples);
  return static_cast<int>(std::min(std::max(std::clamp(octave / 4, 1U, 4U), octave / 32), longest));
}

u32 PhotonMapper::samples_left(int sample) const {
  return wants_photons() ? pass_start(sample) + pass_samples(sample) - sample : kNone;
}

bool PhotonMapper::ready(int sample) const {
  return !wants_photons() || (pass_ == pass_start(sample) && rest_.first == rest_.total);
}

BatchReport PhotonMapper::trace(const RenderView& view, const Accelerator& accelerator, int sample,
                                u32 most) {
  const Stopwatch clock;
  if (const int first = pass_start(sample); pass_ != first) {
    if (!plan_ || scene_ != Scene::kStill) aim(view, accelerator, scene_ == Scene::kStill ? 0 : first);
    begin_pass(view, first);
  }
  BatchReport report;
  if (rest_.total > 0) {
    RenderView lit = view;
    attach(lit);
    rest_.end = rest_.first + std::min(most, rest_.total - rest_.first);
    report.rays = run(lit, accelerator, rest_);
    rest_.first = rest_.end;
  }
  report.photon_ms = clock.ms();
  return report;
}

void PhotonMapper::attach(RenderView& view) const {
  if (!pass_ || rest_.total == 0) return;
  view.photons = map_;
  view.photon_aim = aim_;
  view.photons_per_sample = static_cast<float>(rest_.total) / static_cast<float>(pass_samples(*pass_));
}

/// From two thumbnails. It goes by square roots and leaves the noisiest pixels out, so fireflies do not
/// count.
float PhotonMapper::measure_variance(const RenderView& view, const Accelerator& accelerator) {
  constexpr float kThumbnailPixels = 1024;
  constexpr u32 kThumbnailSamples = 2;
  constexpr int kThumbnailBounces = 5;
  RenderView small = view;
  const int side = static_cast<int>(std::ceil(std::sqrt(static_cast<float>(pixels_) / kThumbnailPixels)));
  small.lens = view.lens.thinned(side);
  small.settings.first_sample = 0;
  small.settings.aovs = small.settings.transparent = false;
  small.settings.max_bounces = std::min(view.settings.max_bounces, kThumbnailBounces);
  const auto pixels = static_cast<u32>(pixel_count(small.lens.size()));
  thumbnail_.reserve(device_, pixels);
  const auto thumbnail = [&](u32 seed) {
    small.settings.seed = seed;
    backend_.render(small, accelerator, {0, pixels, 0, kThumbnailSamples},
                    {thumbnail_.data(), nullptr, small.lens.size()});
    return download(device_, View<vec4>{thumbnail_.data(), pixels});
  };
  const std::vector<vec4> a = thumbnail(1);
  const std::vector<vec4> b = thumbnail(2);
  std::vector<float> variances;
  float root = 0;
  for (u32 i = 0; i < pixels; ++i) {
    root += safe_sqrt(average(vec3(a[i]))) / static_cast<float>(pixels);
    variances.push_back(sqr(average(vec3(a[i] - b[i]))) / 2 * kThumbnailSamples / static_cast<float>(pixels));
  }
  std::ranges::sort(variances);
  return std::max(std::reduce(variances.begin(), variances.end() - pixels / 100),
                  kLeastRelativeVariance * sqr(sqr(root)));
}

void PhotonMapper::aim(const RenderView& view, const Accelerator& accelerator, int sample) {
  const std::vector<vec4> targets = choose_targets({view.casters.data, view.casters.size}, view.lens.eye());
  if (targets.empty()) {
    plan_ = Plan{};
    return;
  }
  targets_.reserve(device_, targets.size());
  targets_.upload(targets);
  PhotonAim next = sources_of(view);
  next.targets = {targets_.data(), targets.size()};
  const u32 bins = std::clamp(pixels_ / 64, 256U, 4096U);
  next.side = static_cast<u32>(std::sqrt(bins / next.bins()));
  next.cumulative = aim_.cumulative;
  const bool fits = scene_ == Scene::kFrame && plan_ && next.bins() == aim_.bins() && next.side == aim_.side;
  aim_ = next;
  if (fits) return;
  plan_ = run_trial(view, accelerator, sample);
  frames_since_trial_ = 0;
}

/// Sends as many photons to each bin, and aims by what they do.
PhotonMapper::Plan PhotonMapper::run_trial(const RenderView& view, const Accelerator& accelerator,
                                           int sample) {
  const u32 bins = aim_.bins();
  std::vector<double> worth(bins);
  const auto aim_by_worth = [&] {
    std::vector<float> cumulative = cumulative_probabilities(worth, aim_.side);
    cumulative_.reserve(device_, cumulative.size());
    cumulative_.upload(cumulative);
    aim_.cumulative = cumulative_.data();
    return cumulative;
  };
  aim_by_worth();

  const u32 count = bins * kTrialPhotonsPerBin;
  const u32 seed = hash32(~view.settings.seed, sample);
  scores_.reserve(device_, count);
  scores_.zero();
  RenderView trial = view;
  trial.photons.grid = grid_for(view.lens, 0, seed);
  trial.photon_aim = aim_;
  trial.photons_per_sample = kAimingGain * std::max<float>(kPhotonsPerPath * pixels_, kLeastPhotonsPerSample);
  run(trial, accelerator, {.end = count, .total = count, .seed = seed, .scores = scores_.data()});
  const std::vector<PhotonScore> scores = download(device_, View<PhotonScore>{scores_.data(), count});

  Plan plan;
  double variance = 0;
  std::vector<bool> in_view(bins);
  for (u32 i = 0; i < count; ++i) {
    const PhotonScore& score = scores[i];
    if (!(score.shown > 0) || !is_finite(score.shown)) continue;
    worth[i / kTrialPhotonsPerBin] += static_cast<double>(score.shown) * score.shown;
    if (score.in_view) in_view[i / kTrialPhotonsPerBin] = true;
    variance += static_cast<double>(score.shown) * score.radiance / count;
    plan.flux += score.flux / count;
  }
  for (double& bin : worth) bin = std::sqrt(bin);
  favor(worth, in_view);
  const std::vector<float> cumulative = aim_by_worth();
  for (u32 i = 0; i < count; ++i) {
    const u32 bin = i / kTrialPhotonsPerBin;
    plan.deposits += scores[i].deposits * (cumulative[bin + 1] - cumulative[bin]) / kTrialPhotonsPerBin;
  }
  // A voxel's irradiance shows in the pixels that it covers, off a surface that returns about half of it.
  const float across = view.lens.orthographic() ? trial.photons.grid.least.x : trial.photons.grid.spread.x;
  variance *= sqr(across / view.lens.pixel_width(1)) / pixels_ * 0.25 * kInvPi;
  plan.pays = plan.flux > 0 && (view.settings.caustics == Caustics::kOn || variance > kLeastGain * variance_);
  return plan;
}

void PhotonMapper::begin_pass(const RenderView& view, int sample) {
  pass_ = sample;
  rest_ = {};
  if (!plan_ || !plan_->pays) return;
  const double per_path = scene_ == Scene::kFrame ? kPhotonsPerFramePath : kPhotonsPerPath;
  const double wanted = std::max<double>(per_path * pixels_, kLeastPhotonsPerSample) * pass_samples(sample);
  const double slots_each = kSlotsPerDeposit * (plan_->deposits + 0.1);
  const u32 seed = hash32(view.settings.seed + 0x9e3779b9U, sample);
  rest_ = {.total = static_cast<u32>(std::min(wanted, kMostSlots / slots_each)),
           .seed = seed,
           .offset = unit_float(hash32(seed))};
  const u32 slots = std::bit_ceil(static_cast<u32>(rest_.total * slots_each));
  keys_.reserve(device_, slots);
  cells_.reserve(device_, slots);
  set_bytes(device_, View<u32>{keys_.data(), slots}, 0);
  set_bytes(device_, View<PhotonCell>{cells_.data(), slots}, 0);
  // That leaves room for a million times the flux that the trial saw.
  const auto unit = static_cast<float>(std::max(plan_->flux * 0x1p-44, 1e-37));
  // A frame's number says nothing of how many samples the picture has.
  map_ = {keys_.data(), cells_.data(), slots - 1, unit,
          grid_for(view.lens, scene_ == Scene::kFrame ? 0 : sample, seed)};
}

u64 PhotonMapper::run(const RenderView& view, const Accelerator& accelerator,
                      const PhotonRun& photons) const {
  if (!device_.is_cuda()) return trace_photons_on_cpu(view, accelerator, photons);
  trace_photons_on_gpu(view, accelerator, photons, counters_.data());
  return counters_.download().front().count;
}

}  // namespace lucida::kernels
