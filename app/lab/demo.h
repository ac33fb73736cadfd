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

namespace lucida::scene {
struct Scene;
struct Time;
}  // namespace lucida::scene

namespace lucida::lab {

namespace live {
class PictureKernel;
}

struct DemoInput {
  Params params;
  ivec2 size{0};
};

/// A demo's picture.
class Demo : public render::Progressive {
 public:
  /// For the demo of picture kernels, before configure(). No parameter carries code, so no file can.
  virtual void sync(const std::shared_ptr<live::PictureKernel>& /*kernel*/, const scene::Scene& /*scene*/,
                    const scene::Time& /*time*/) {}
  /// False if a smaller picture cannot stand in for it while it changes.
  virtual bool has_previews() const { return true; }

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
  /// Checks and times every variant. Empty for a demo that has none.
  std::function<void(const Device&, const DemoInput&, const render::ResultSink&)> bench;
};

}  // namespace lucida::lab
