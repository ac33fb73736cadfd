#include "app/batch/outputs.h"

#include <algorithm>

#include "app/base/atomic_file.h"
#include "app/io/image/image_io.h"
#include "app/project/inputs.h"
#include "app/project/project_file.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/exec/buffer.h"

namespace lucida::batch {

namespace fs = std::filesystem;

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

void make_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw Error(formatted("cannot create the folder {}: {}", folder.string(), error.message()));
}

vec3 mean_color(const Device& device, const render::Picture& picture) {
  // In runs that stay in the cache.
  constexpr std::size_t kRun = 1 << 16;
  const View<const vec4> pixels = picture.pixels;
  glm::dvec3 sum{0};
  for (std::size_t first = 0; first < pixels.size; first += kRun) {
    for (const vec4& pixel :
         download(device, View<const vec4>{&pixels[first], std::min(kRun, pixels.size - first)}))
      sum += glm::dvec3(std::max(pixel.x, 0.0F), std::max(pixel.y, 0.0F), std::max(pixel.z, 0.0F));
  }
  return sum / static_cast<double>(pixels.size);
}

void save_capture(const fs::path& path, const Image8& picture, project::Document document) {
  check_destinations({&path, 1}, input_files(document));
  document.size = picture.size;
  io::write_image(path, picture, project_text(document, real_path(path).parent_path()));
}

}  // namespace lucida::batch
