// Loads a model from memory under small limits, and throws if the result breaks a promise of load_scene.
#pragma once

#include <map>

#include "app/io/reading/model.h"
#include "app/scene/properties.h"
#include "tests/support/scene_rules.h"

namespace lucida::fuzz {

using Files = std::map<std::filesystem::path, std::span<const u8>>;

/// Whatever a mutated reference names, no real file is read.
class MemoryLoading : public io::Loading {
 public:
  MemoryLoading(const std::filesystem::path& path, const io::LoadOptions& options, Files files)
      : io::Loading(path, options, nullptr,
                    {.triangles = 20'000,
                     .instances = 2000,
                     .texels = 1 << 18,
                     .depth = 64,
                     .unpacked_bytes = 1 << 22}),
        files_(std::move(files)) {}

 private:
  Bytes content(const std::filesystem::path& file) const override {
    const auto found = files_.find(file.filename());
    if (found == files_.end()) throw Error("no such file");
    return {found->second.begin(), found->second.end()};
  }

  Files files_;
};

/// Returns whether the model has variants to try.
inline bool try_model(const std::filesystem::path& path, const io::LoadOptions& options, const Files& files) {
  using test::require;
  MemoryLoading loading(path, options, files);
  try {
    const scene::Scene scene = read_model(loading);
    test::check_scene(scene);
    const scene::Model& model = scene.models[{0}];
    scene::PosedScene posed(scene);
    for (std::size_t clip = 0; clip < std::min<std::size_t>(model.clips.size(), 4); ++clip) {
      for (const double seconds : {0.0, 0.5, 1.5}) {
        posed.update(scene, {seconds, std::to_string(clip)});
        posed.bounds();  // deforms every mesh
        test::check_materials(with_materials_at(scene, posed.time()));
        test::check_lights_and_cameras(posed);
      }
    }
    return !model.variants.empty();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(message.starts_with(path.string()), "an error names the file");
    require(message.find('\n') == std::string_view::npos, "an error is one line");
    return false;
  }
}

}  // namespace lucida::fuzz
