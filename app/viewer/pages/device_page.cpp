#include "app/viewer/pages/device_page.h"

#include "app/viewer/widgets/param_widgets.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer {
namespace {

std::string describe(const Presenter& presenter) {
  switch (presenter.path()) {
    case DisplayPath::kInterop:
      return "Interop: a CUDA kernel writes the mapped pixel buffer object, and no pixel crosses to the "
             "host.";
    case DisplayPath::kHostCopy:
      return "Host copy: frames pass through pinned host memory, because " + presenter.host_copy_reason() +
             ".";
    case DisplayPath::kCpu:
      break;
  }
  return "CPU: the processor writes the mapped pixel buffer object.";
}

}  // namespace

DevicePage::DevicePage(std::string gl_renderer)
    : gl_renderer_(std::move(gl_renderer)), no_gpu_reason_(probe_gpus().reason) {
  survey_.request([](Progress&) { return all_device_properties(); });
}

void DevicePage::draw_picker(Session& session) {
  try {
    if (auto found = survey_.poll()) devices_ = std::move(*found);
  } catch (const std::exception& error) {
    session.report(error.what());
    devices_ = {device_properties(Device())};
  }
  std::string current = session.device();
  std::vector<std::string> names;
  for (const DeviceProperties& device : devices_) {
    names.push_back(device.id + "  " + device.name);
    if (device.id == session.device()) current = names.back();
  }
  if (const auto picked = choose("##device", current, names)) session.set_device(devices_[*picked].id);
}

void DevicePage::draw(Session& session, const Screen& screen) {
  if (session.demo() == nullptr) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    draw_picker(session);
  }
  ImGui::SeparatorText("Display");
  if (const Form form("display"); form) {
    if (no_gpu_reason_.empty()) draw_param_row(session.params(), &lab::WindowSettings::host_copy);
    draw_param_row(session.params(), &lab::WindowSettings::vsync);
  }
  if (screen.frame()) paragraph(describe(screen.presenter()));
  dim_paragraph("OpenGL runs on " + gl_renderer_ + ".");
  if (!no_gpu_reason_.empty()) dim_paragraph("No CUDA device: " + no_gpu_reason_ + ".");
  for (const DeviceProperties& device : devices_) {
    if (device.id != session.device()) continue;
    ImGui::SeparatorText("Properties");
    const Facts facts("properties");
    facts.row("Name", device.name);
    for (const Property& property : device.properties) facts.row(property.label, property.text);
  }
}

}  // namespace lucida::viewer
