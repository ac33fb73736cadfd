#include "app/batch/outputs.h"

#include <algorithm>
#include <iterator>
#include <list>

#include "app/base/atomic_file.h"
#include "app/batch/clamp_residual.h"
#include "app/io/image/codecs.h"
#include "app/io/image/image_io.h"
#include "app/project/inputs.h"
#include "app/project/project_file.h"
#include "app/render/develop.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::batch {
namespace {

namespace fs = std::filesystem;

Bytes encode(const Device& device, const Capture& capture, const ImageF& linear, const ImageF& excess,
             const fs::path& path) {
  const render::Picture& picture = capture.picture;
  const std::string kind = extension_of(path);
  if (kind == ".pfm") return io::encode_pfm(linear);
  if (kind != ".png" && kind != ".exr")
    return io::encode_jpeg(developed_picture(device, picture, capture.view, kernels::Backdrop::kWhite));
  const std::string settings = capture.settings(real_path(path).parent_path());
  if (kind == ".png") return io::encode_png(developed_picture(device, picture, capture.view), settings);

  const std::vector<kernels::Aovs> guides =
      capture.layers == Layers::kOff ? std::vector<kernels::Aovs>() : download(device, picture.aovs);
  std::vector<io::ExrChannel> channels = film_channels(linear, picture.transparent, guides, capture.layers);
  if (capture.record) std::ranges::move(excess_channels(excess), std::back_inserter(channels));
  return encode_exr(
      picture.size, channels,
      {{io::kSettingsKey, settings}, {kSampleRecordKey, capture.record ? record_text(*capture.record) : ""}});
}

vec3 mean_color(const ImageF& image) {
  glm::dvec3 sum{0};
  for (const vec4& pixel : image.pixels) sum += glm::dvec3(pixel);
  return sum / static_cast<double>(image.pixels.size());
}

}  // namespace

fs::path real_path(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); }

bool is_exr(const fs::path& path) { return extension_of(path) == ".exr"; }

void check_destinations(std::span<const fs::path> files, std::span<const fs::path> inputs) {
  std::set<fs::path> known;
  std::error_code absent;
  // A write renames, so it harms an input only by that very name: another hard link is safe.
  for (const fs::path& input : inputs) known.insert(fs::canonical(input, absent));
  for (const fs::path& file : files) {
    if (const fs::path real = fs::canonical(file, absent); !absent && known.contains(real))
      throw Error(
          formatted("cannot write {}: it is one of the inputs, so choose another name", file.string()));
    check_writable(file);
  }
}

vec3 write_outputs(const Device& device, const Capture& capture, std::span<const fs::path> outputs) {
  ImageF linear;
  linear.size = capture.picture.size;
  linear.pixels = download(device, capture.picture.pixels);
  const ImageF excess = clip_excess(linear, capture.picture.transparent);
  std::list<AtomicFile> drafts;
  for (const fs::path& path : outputs) {
    AtomicFile& draft = drafts.emplace_back(path);
    draft.append(encode(device, capture, linear, excess, path));
    draft.sync();
  }
  for (AtomicFile& draft : drafts) draft.commit();
  return mean_color(linear);
}

void save_capture(const fs::path& path, const Image8& picture, project::Document document) {
  check_destinations({&path, 1}, input_files(document));
  document.size = picture.size;
  io::write_image(path, picture, project_text(document, real_path(path).parent_path()));
}

}  // namespace lucida::batch
