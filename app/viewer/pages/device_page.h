// The device picker, and the panel's page of device properties and the display path.
#pragma once

#include "app/viewer/session/session.h"
#include "app/viewer/workspace/screen.h"
#include "kernels/exec/properties.h"

namespace lucida::viewer {

class DevicePage {
 public:
  explicit DevicePage(std::string gl_renderer);

  void draw_picker(Session& session);
  void draw(Session& session, const Screen& screen);

 private:
  std::string gl_renderer_;
  std::string no_gpu_reason_;
  /// Listing them starts CUDA on every GPU, which can take seconds.
  Background<std::vector<DeviceProperties>> survey_;
  std::vector<DeviceProperties> devices_;
};

}  // namespace lucida::viewer
