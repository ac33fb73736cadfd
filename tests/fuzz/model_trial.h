// Loads a model from memory under small limits, and aborts if the result breaks a promise of load_scene.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "app/io/reading/model.h"

namespace lucida::fuzz {

using Files = std::map<std::filesystem::path, std::span<const u8>>;

/// Whatever a mutated reference names, no real file is read.
class MemoryLoading : public Loading {
 public:
  MemoryLoading(const std::filesystem::path& path, const LoadOptions& options, Files files)
      : Loading(path, options, nullptr,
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

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

/// T is made of floats.
template <class T>
bool all_finite(const T* values, std::size_t count = 1) {
  const auto* first = reinterpret_cast<const float*>(values);
  return std::all_of(first, reinterpret_cast<const float*>(values + count),
                     [](float x) { return is_finite(x); });
}

inline void check_mesh(const Mesh& mesh) {
  const auto check = [&mesh](const auto& values) {
    require(values.empty() || values.size() == mesh.positions.size(), "an attribute has one value a vertex");
    require(all_finite(values.data(), values.size()), "attributes are finite");
  };
  check(mesh.positions);
  check(mesh.normals);
  check(mesh.tangents);
  check(mesh.uvs[0]);
  check(mesh.uvs[1]);
  check(mesh.colors);
  for (const uvec3 t : mesh.triangles)
    require(std::max({t.x, t.y, t.z}) < mesh.positions.size(), "corners exist");
}

inline void check_scene(const Scene& scene) {
  for (const Mesh& mesh : scene.meshes) check_mesh(mesh);
  for (const SceneInstance& i : scene.instances) {
    require(i.mesh < scene.meshes.size() && i.material < scene.materials.size(), "an instance's parts exist");
    require(all_finite(&i.transform), "transforms are finite");
  }
  for (const Material& m : scene.materials) {
    require(all_finite(&m.base_color) && all_finite(&m.emission) && all_finite(&m.specular_color) &&
                all_finite(&m.medium) && is_finite(vec3(m.roughness, m.metallic, m.ior)),
            "materials are finite");
    for (u32 map = 0; map < kMapCount; ++map)
      require(!m.has_map(static_cast<Map>(map)) || m.maps[map] < scene.textures.size(), "maps exist");
  }
  for (const Texture& t : scene.textures) {
    require(t.image < scene.images.size() && !scene.images[t.image].pixels.empty(), "images exist");
    require(t.uv_set < 2 && all_finite(&t.transform), "texture lookups are sound");
  }
  for (const auto& [name, c] : scene.cameras) {
    require(is_finite(c.eye) && is_finite(c.target) && is_finite(c.up) && c.eye != c.target, "cameras aim");
    require(c.fov > 0 && c.fov < 180, "cameras have a field of view");
  }
  for (const PunctualLight& l : scene.lights)
    require(is_finite(l.position) && is_finite(l.direction) && is_finite(l.intensity), "lights are finite");
  require(scene.animation_seconds.size() == scene.animations.size(), "each animation has a length");
}

/// Returns whether the model has animations or variants to try.
inline bool try_model(const std::filesystem::path& path, const LoadOptions& options, const Files& files) {
  MemoryLoading loading(path, options, files);
  try {
    const Scene scene = read_model(loading);
    check_scene(scene);
    return !scene.animations.empty() || !scene.variants.empty();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(message.starts_with(path.string()), "an error names the file");
    require(message.find('\n') == std::string_view::npos, "an error is one line");
    return false;
  }
}

}  // namespace lucida::fuzz
