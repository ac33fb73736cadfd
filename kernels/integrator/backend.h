// Runs the wavefront scheduler on a Device.
#pragma once

#include <memory>

#include "kernels/accel/accelerator.h"
#include "kernels/film/film.h"

namespace lucida::kernels {

struct RenderView;

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Adds the batch to the film, and returns once that is done.
  virtual BatchReport render(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                             const Film& film) = 0;
};

std::unique_ptr<Backend> make_cpu_backend();
std::unique_ptr<Backend> make_gpu_backend(const Device& device);

}  // namespace lucida::kernels
