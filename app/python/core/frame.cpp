#include "app/python/core/frame.h"

#include "app/batch/output_writer.h"
#include "app/batch/sampling.h"
#include "app/io/image/codecs.h"
#include "app/io/image/image_io.h"
#include "app/project/inputs.h"
#include "app/project/portable.h"
#include "app/project/project_file.h"
#include "app/render/develop.h"

namespace lucida::python {

void Frame::save(const std::filesystem::path& path) const {
  film.home->check_process();
  const ContextGuard guard(film.home->device());
  io::is_float_output(path);
  batch::check_destinations({&path, 1}, input_files(document));
  const Params& params = document.params;
  batch::Capture capture{.picture = picture,
                         .view = params.get<render::Settings::View>(),
                         .settings =
                             [this](const std::filesystem::path& folder) {
                               return project_text(document, portable_document(document).params,
                                                   describe(document), folder);
                             },
                         .layers = batch::layers_to_write(picture, params, part),
                         .compositing = compositing};
  if (batch::is_exr(path) && batch::keeps_samples(params, part))
    capture.record = record_samples(batch::Fingerprinter(document, false), params, covered_samples);
  batch::OutputWriter writer(film.home->device());
  writer.write(capture, {&path, 1});
  writer.finish();
}

Layer Frame::developed() const {
  film.home->check_process();
  const Device& device = film.home->device();
  const ContextGuard guard(device);
  Layer bytes(film.home, picture.size, 4, Layer::Type::kByte);
  const kernels::DisplaySettings settings =
      display_settings(document.params.get<render::Settings::View>(), picture, kernels::Backdrop::kClear);
  const std::scoped_lock lock(darkroom->mutex);
  darkroom->resolver.resolve(device, picture.pixels, picture.size, settings, bytes.view<Rgba8>(),
                             picture.size);
  device.synchronize();
  return bytes;
}

Bytes Frame::png() const {
  film.home->check_process();
  const ContextGuard guard(film.home->device());
  return io::encode_png(
      developed_picture(film.home->device(), picture, document.params.get<render::Settings::View>()));
}

}  // namespace lucida::python
