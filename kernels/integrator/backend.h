// Runs the wavefront scheduler on a Device.
#pragma once

#include <memory>

#include "kernels/accel/accelerator.h"
#include "kernels/film/film.h"

namespace lucida::kernels {

struct RenderView;

/// A batch has no more, since a wave holds all samples of a pixel.
constexpr u32 kMostBatchSamples = 1U << 14;

/// In bytes. Neither changes the picture.
struct QueueMemory {
  /// The queues shrink to keep all that the process has on the device below this; 0 sets no limit.
  std::size_t limit = 0;
  /// They hold at least this much, which they give up to whatever finishes the picture.
  std::size_t reserved = 0;
};

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Adds the batch to the film, and returns once that is done.
  virtual BatchReport render(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                             const Film& film) = 0;
  /// The same with a second, smaller batch of other pixels, which a GPU runs beside the first.
  virtual BatchReport render_both(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                                  const Film& film, const RenderView& second_view, const Batch& second) {
    BatchReport report = render(second_view, accelerator, second, film);
    return report += render(view, accelerator, batch, film);
  }
  /// Only a GPU's queues are large enough for it to matter.
  virtual void set_memory(const QueueMemory& /*memory*/) {}
  /// Other pictures are rendered on the device meanwhile. It changes only how a GPU's work is scheduled.
  virtual void set_crowded(bool /*crowded*/) {}
};

std::unique_ptr<Backend> make_cpu_backend();
std::unique_ptr<Backend> make_gpu_backend(const Device& device);

}  // namespace lucida::kernels
