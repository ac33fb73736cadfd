// What the viewer and the command line know of a lab demo: parameters in, a picture or timed variants out.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/render/progressive.h"
#include "app/render/settings.h"
#include "app/render/variant_result.h"
#include "kernels/exec/device.h"

namespace lucida::lab {

struct DemoInput {
  Params params;
  ivec2 size{0};
};

/// A demo's picture.
class Demo : public render::Progressive {
 public:
  void configure(const Params& params, ivec2 size) override {
    const bool stale =
        size != input_.size || params.invalidated_since(input_.params) >= Invalidates::kAccumulation;
    if (stale) reset({params, size});
    input_ = {params, size};
  }

 protected:
  /// Starts the picture again.
  virtual void reset(const DemoInput& input) = 0;
  const DemoInput& input() const { return input_; }

 private:
  DemoInput input_;
};

struct DemoInfo {
  /// As --demo takes it.
  std::string name;
  std::string title;
  /// A few lines that explain its idea.
  std::string explanation;
  std::vector<Param> params;
  /// Empty for a demo with no picture.
  std::function<std::unique_ptr<Demo>(const Device&)> create;
  /// Checks and times every variant.
  std::function<void(const Device&, const DemoInput&, const render::ResultSink&)> bench;
};

}  // namespace lucida::lab
