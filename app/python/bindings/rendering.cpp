// Renderers, frames and their layers, and the merging of parts. The package gives a renderer to one thread at
// a time.
#include "app/batch/merge.h"
#include "app/python/bindings/interpreter.h"
#include "app/python/core/frame_renderer.h"
#include "kernels/exec/device_fallback.h"

namespace lucida::python {
namespace {

struct OpenDevice {
  std::shared_ptr<const Device> device;
  std::optional<std::string> warning;

  explicit OpenDevice(const std::string& name) {
    unlocked([&] {
      const ContextGuard guard(name != "cpu");
      const Device opened = Device::open(name);
      device = make_on<Device>(opened, opened);
      warning = fallback_warning(name, opened);
    });
  }
};

class BoundRenderer {
 public:
  explicit BoundRenderer(const OpenDevice& opened) : device_(opened.device) {
    unlocked([this] {
      const ContextGuard guard(*device_);
      // A picture's first and last steps are short, and go ahead of other pictures' paths.
      const Device pressing =
          device_->is_cuda() ? Device::cuda(device_->ordinal(), Device::Priority::kHigh) : *device_;
      renderer_ = make_on<FrameRenderer>(*device_, pressing);
    });
  }

  void start(const EditedScene& edited, bool part, const std::vector<std::string>& layers,
             const EditedScene* other, bool crowded) {
    FrameJob job{.document = edited.document(),
                 .part = part,
                 .layers = {layers.begin(), layers.end()},
                 .crowded = crowded};
    if (other != nullptr) (job.other = other->document())->size = job.document.size;
    // On a GPU only mattes take long to finish, and another thread would cost more than the rest.
    finishes_slowly_ = !device_->is_cuda() || job.document.params[&render::Settings::Render::layers];
    unlocked([&] {
      const ContextGuard guard(*device_);
      renderer_->start(std::move(job));
    });
  }

  double advance() {
    double share = 0;
    unlocked([&] {
      const ContextGuard guard(*device_);
      share = renderer_->advance();
    });
    return share;
  }

  Frame finish() {
    Frame frame;
    const auto work = [&](Progress& progress) {
      const ContextGuard guard(*device_);
      frame = renderer_->finish(progress);
    };
    Progress unwatched;
    finishes_slowly_ ? interruptibly(work) : unlocked([&] { work(unwatched); });
    return frame;
  }

 private:
  std::shared_ptr<const Device> device_;
  std::shared_ptr<FrameRenderer> renderer_;
  bool finishes_slowly_ = false;
};

std::vector<std::size_t> shape_of(const Layer& layer) {
  std::vector<std::size_t> shape{static_cast<std::size_t>(layer.size.y),
                                 static_cast<std::size_t>(layer.size.x)};
  if (layer.channels > 1) shape.push_back(layer.channels);
  return shape;
}

/// It has __dlpack__(), and keeps the layer's memory.
nb::ndarray<nb::array_api> lent(const Layer& layer) {
  layer.home->check_process();
  const nb::capsule owner(new Layer(layer), [](void* held) noexcept { delete static_cast<Layer*>(held); });
  const std::vector<std::size_t> shape = shape_of(layer);
  const std::array types = {nb::dtype<float>(), nb::dtype<int>(), nb::dtype<u8>()};
  const Device& device = layer.home->device();
  return {layer.memory.get(),
          shape.size(),
          shape.data(),
          owner,
          nullptr,
          types.at(static_cast<std::size_t>(layer.type)),
          device.is_cuda() ? nb::device::cuda::value : nb::device::cpu::value,
          std::max(device.ordinal(), 0)};
}

void bind_layer(nb::module_& module) {
  nb::class_<Layer>(module, "Layer")
      .def_prop_ro("shape", shape_of)
      .def_prop_ro("dtype",
                   [](const Layer& layer) {
                     return std::array{"float32", "int32", "uint8"}.at(static_cast<std::size_t>(layer.type));
                   })
      .def_prop_ro("gpu", [](const Layer& layer) { return layer.home->device().ordinal(); })
      .def_prop_ro("address",
                   [](const Layer& layer) { return reinterpret_cast<std::uintptr_t>(layer.memory.get()); })
      .def("lent", lent, nb::rv_policy::reference)
      .def("copied", [](const Layer& layer, bool to_host) {
        Layer other;
        unlocked([&] { other = layer.copied(to_host); });
        return other;
      });
}

void bind_frame(nb::module_& module) {
  nb::class_<Frame>(module, "Frame")
      .def_prop_ro("samples", [](const Frame& frame) { return frame.stats.samples; })
      .def_prop_ro("dropped_samples", [](const Frame& frame) { return frame.stats.nonfinite_samples; })
      .def("layers",
           [](const Frame& frame) {
             return std::vector<std::pair<std::string, Layer>>(frame.layers.begin(), frame.layers.end());
           })
      .def("save", [](const Frame& frame, const std::string& path) { unlocked([&] { frame.save(path); }); })
      .def("developed",
           [](const Frame& frame) {
             Layer layer;
             unlocked([&] { layer = frame.developed(); });
             return layer;
           })
      .def("png", [](const Frame& frame) {
        Bytes file;
        unlocked([&] { file = frame.png(); });
        return nb::bytes(file.data(), file.size());
      });
}

std::vector<std::string> merge(const OpenDevice& opened, const std::vector<std::string>& parts,
                               const std::vector<std::string>& outputs, const nb::dict& params,
                               bool allow_gaps) {
  const batch::MergeJob job{{parts.begin(), parts.end()},
                            {outputs.begin(), outputs.end()},
                            given_params(given_from(params)),
                            allow_gaps};
  std::vector<std::string> warnings;
  unlocked([&] {
    const ContextGuard guard(*opened.device);
    warnings = merge_parts(*opened.device, job).warnings;
  });
  return warnings;
}

}  // namespace

void bind_rendering(nb::module_& module) {
  nb::class_<OpenDevice>(module, "Device")
      .def(nb::init<const std::string&>())
      .def_ro("warning", &OpenDevice::warning)
      .def_prop_ro("id", [](const OpenDevice& opened) { return opened.device->id(); });
  nb::class_<BoundRenderer>(module, "Renderer")
      .def(nb::init<const OpenDevice&>())
      .def("start", &BoundRenderer::start, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("advance", &BoundRenderer::advance)
      .def("finish", &BoundRenderer::finish);
  bind_layer(module);
  bind_frame(module);
  module.def("layer_names", layer_names);
  module.def("gpu_count", [] { return probe_gpus().count; });
  module.def("merge", merge);
  module.def("write_file", [](const std::string& path, const nb::bytes& content) {
    const std::span<const u8> bytes(static_cast<const u8*>(content.data()), content.size());
    unlocked([&] { write_file(path, bytes); });
  });
}

}  // namespace lucida::python
