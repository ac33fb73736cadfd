// Opens every real model that the data folder's MANIFEST.tsv lists.
#include <sstream>

#include "app/io/image/image_io.h"
#include "app/io/reading/load.h"
#include "kernels/core/color.h"
#include "tests/support/files.h"
#include "tests/support/scene_rules.h"

namespace lucida::io {
namespace {

namespace fs = std::filesystem;

struct Entry {
  fs::path path;
  std::string triangles;
  std::string note;
};

std::vector<Entry> manifest() {
  std::ifstream file(test::data_folder() / "MANIFEST.tsv");
  std::vector<Entry> entries;
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) {
    std::istringstream row(line);
    std::vector<std::string> fields(6);
    for (std::string& field : fields) std::getline(row, field, '\t');
    entries.push_back({test::data_folder() / fields[0], fields[4], fields[5]});
  }
  return entries;
}

std::vector<fs::path> models_at(const fs::path& path) {
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> models;
  for (const fs::path& file : fs::recursive_directory_iterator(path)) {
    const std::string kind = file.extension().string();
    if (kind == ".gltf" || kind == ".glb" || kind == ".obj" || kind == ".ply") models.push_back(file);
  }
  return models;
}

TEST(RealData, EveryModelHasTheManifestsTriangleCount) {
  LUCIDA_SKIP_WITHOUT_DATA();
  int opened = 0;
  for (const Entry& entry : manifest()) {
    if (entry.triangles.empty()) continue;
    // A folder holds one model in several encodings, unless they are the parts of one.
    const bool parts = entry.note.find("forming one") != std::string::npos;
    u64 total = 0;
    const std::vector<fs::path> models = models_at(entry.path);
    for (const fs::path& model : models) {
      SCOPED_TRACE(model.string());
      const scene::Scene scene = load_scene(model.string());
      EXPECT_NO_THROW(test::check_scene(scene));
      for (const std::string& warning : scene.models[{0}].warnings)
        EXPECT_FALSE(warning.starts_with("texture")) << warning;
      const scene::PosedScene posed(scene);
      // The manifest does not count the balls of 128 triangles that a few points are drawn as.
      total += posed.triangles() - 128 * scene.models[{0}].points;
      ++opened;
    }
    EXPECT_EQ(total, std::stoull(entry.triangles) * (parts ? 1 : models.size())) << entry.path;
    EXPECT_FALSE(models.empty()) << entry.path;
  }
  EXPECT_GT(opened, 0);
}

TEST(RealData, EnvironmentsHaveTheManifestsPeakLuminance) {
  LUCIDA_SKIP_WITHOUT_DATA();
  constexpr std::string_view kLabel = "peak luminance ";
  for (const Entry& entry : manifest()) {
    if (!entry.triangles.empty()) continue;
    const ImageF image = read_float_image(entry.path);
    EXPECT_EQ(image.size, ivec2(1024, 512)) << entry.path;
    const std::size_t label = entry.note.find(kLabel);
    if (label == std::string::npos) continue;
    float peak = 0;
    for (const vec4 pixel : image.pixels) peak = std::max(peak, luminance(pixel));
    EXPECT_NEAR(peak / std::stof(entry.note.substr(label + kLabel.size())), 1, 0.005) << entry.path;
  }
}

}  // namespace
}  // namespace lucida::io
