// A compiled picture kernel and its parameters, as the window and the render thread share them.
#pragma once

#include <mutex>

#include "app/base/params.h"
#include "app/lab/live/program.h"
#include "app/lab/live/worker.h"

namespace lucida::lab::live {

struct PictureSettings {
  std::string example = "fractal";
  std::string file;
  int frame = 0;
  std::string sliders;
  vec3 mouse{0};

  static const Fields<PictureSettings>& fields();
};

/// Reads "NAME=VALUE,NAME=VALUE". Throws a UsageError.
std::map<std::string, double> parse_sliders(std::string_view text);
std::string sliders_text(const std::map<std::string, double>& values);
/// In its range. Those that are not given have the file's value.
double slider_value(const Slider& slider, const std::map<std::string, double>& values);

class PictureKernel {
 public:
  struct Record {
    /// The last that it drew.
    std::optional<int> frame;
    /// Once it is set, the kernel is not run again.
    std::optional<KernelFailure> failure;
    /// By printf, in the latest frame that had any.
    std::string printed;
  };

  explicit PictureKernel(std::shared_ptr<const Program> program) : program_(std::move(program)) {}

  const Program& program() const { return *program_; }

  Record record() const {
    const std::scoped_lock lock(mutex_);
    return record_;
  }
  void note(const std::function<void(Record&)>& change) {
    const std::scoped_lock lock(mutex_);
    change(record_);
  }

 private:
  std::shared_ptr<const Program> program_;
  mutable std::mutex mutex_;
  Record record_;
};

}  // namespace lucida::lab::live
