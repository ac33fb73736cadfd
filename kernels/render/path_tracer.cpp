#include "kernels/render/path_tracer.h"

#include <algorithm>
#include <array>

#include "kernels/core/error.h"
#include "kernels/exec/timer.h"
#include "kernels/render/integrator.h"

namespace lucida {
namespace {

/// A GPU's queues take about 200 bytes a path. This many a multiprocessor make the last, nearly empty bounces
/// of a batch cheap in comparison.
constexpr double kMaxPathsAProcessor = 127000;
/// Fewer would leave the processor idle.
constexpr double kMinGpuPathsAProcessor = 2048;
constexpr double kMinCpuPathsAProcessor = 64;

}  // namespace

PathTracer::PathTracer(const Device& device)
    : device_(device),
      backend_(device.is_cuda() ? make_wavefront_backend(device) : make_cpu_backend()),
      paths_a_ms_(device.processors() * (device.is_cuda() ? 1000 : 100)) {}

PathTracer::~PathTracer() = default;

void PathTracer::start(const DeviceScene& scene, const Camera& camera, ivec2 size,
                       const EnvironmentView& environment, const RenderSettings& settings) {
  view_ = std::make_unique<RenderView>(scene.view(camera, size, environment, settings));
  accelerator_ = &scene.accelerator();
  film_.reserve(device_, static_cast<std::size_t>(size.x) * size.y);
  pixels_ = size.x * size.y;
  if (settings.guides) {
    guides_.reserve(device_, pixels_);
  } else {
    guides_ = {};
  }
  next_ = {};
}

std::vector<std::byte> PathTracer::save() const {
  std::vector<std::byte> state;
  const auto append = [&state](const auto& values) {
    const auto bytes = std::as_bytes(std::span(values));
    state.insert(state.end(), bytes.begin(), bytes.end());
  };
  append(std::array{next_.first_sample});
  append(download(device_, film()));
  append(download(device_, guides()));
  return state;
}

void PathTracer::resume(std::span<const std::byte> state) {
  const std::size_t film_bytes = film().size * sizeof(vec4);
  if (state.size() != sizeof(u32) + film_bytes + guides().size * sizeof(Guide))
    throw Error("the saved samples are those of another picture");
  std::memcpy(&next_.first_sample, state.data(), sizeof(u32));
  state = state.subspan(sizeof(u32));
  detail::copy_bytes(device_, film_.data(), state.data(), film_bytes);
  detail::copy_bytes(device_, guides_.data(), state.data() + film_bytes, state.size() - film_bytes);
  device_.synchronize();
}

Batch PathTracer::plan(double budget_ms, int max_samples) const {
  const double least = device_.is_cuda() ? kMinGpuPathsAProcessor : kMinCpuPathsAProcessor;
  const double most = kMaxPathsAProcessor * device_.processors();
  const double paths = std::clamp(budget_ms * paths_a_ms_, least * device_.processors(), most);
  const u32 left = pixels_ - next_.first_pixel;
  // Running a little over is better than leaving a sliver of the picture for a batch of its own.
  if (std::min(1.3 * paths, most) < left)
    return {next_.first_pixel, static_cast<u32>(paths), next_.first_sample, 1};
  const double samples =
      next_.first_pixel > 0 ? 1 : std::clamp<double>(paths / pixels_, 1, max_samples - this->samples());
  return {next_.first_pixel, left, next_.first_sample, static_cast<u32>(samples)};
}

BatchReport PathTracer::advance(double budget_ms, int max_samples) {
  BatchReport total;
  const Stopwatch clock;
  while (samples() < max_samples) {
    const Batch batch = plan(budget_ms - clock.ms(), max_samples);
    const Stopwatch batch_clock;
    total +=
        backend_->render(*view_, *accelerator_, batch, {film_.data(), guides_.data(), view_->lens.size()});
    // A stretch of sky says little about the cost of the pixels after it, so the estimate rises slowly.
    paths_a_ms_ = std::min(batch.paths() / std::max(batch_clock.ms(), 1e-3), 2 * paths_a_ms_);
    next_.first_pixel += batch.pixels;
    if (next_.first_pixel == pixels_) next_ = {0, 0, next_.first_sample + batch.samples, 0};
    if (clock.ms() >= budget_ms / 2) break;
  }
  return total;
}

}  // namespace lucida
