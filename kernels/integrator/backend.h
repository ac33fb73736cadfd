// The two ways to schedule a batch of paths.
#pragma once

#include <memory>

#include "kernels/accel/accelerator.h"
#include "kernels/film/film.h"

namespace lucida {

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

/// Each core takes a small group of paths to their end.
std::unique_ptr<Backend> make_cpu_backend();
/// All paths take each step together, a kernel a stage (Laine, Karras and Aila 2013).
std::unique_ptr<Backend> make_wavefront_backend(const Device& device);

}  // namespace lucida
