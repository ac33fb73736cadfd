#include "app/scene/load.h"

#include <algorithm>

#include "app/image/file_bytes.h"
#include "app/scene/builtin/builtin.h"
#include "app/scene/gltf/reader.h"
#include "app/scene/imported/reader.h"
#include "app/scene/ply/reader.h"
#include "app/scene/prepare/finish.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

constexpr std::string_view kBuiltinPrefix = "builtin:";

Scene read_model(const std::filesystem::path& path, Bytes bytes, const LoadOptions& options) {
  if (bytes.empty()) throw Error("the file is empty");
  const std::string kind = lower_case(path.extension().string());
  if (kind == ".gltf" || kind == ".glb") return gltf::read(std::move(bytes), path.parent_path(), options);
  if (kind == ".obj") return imported::read_obj(bytes, path, options);
  if (kind == ".ply") return ply::read(bytes, path);
  if (kind == ".stl") return imported::read_stl(bytes, path, options);
  if (kind == ".fbx" || kind == ".dae") return imported::read_authored(bytes, path, options);
  throw Error("not a model that Lucida reads (.gltf, .glb, .obj, .ply, .stl, .fbx or .dae)");
}

// Messages quote the file's own text, which may hold line ends or terminal escapes.
std::string one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

Scene load_file(const std::string& source, const LoadOptions& options) {
  Bytes bytes = read_file(source);
  try {
    Scene scene = read_model(source, std::move(bytes), options);
    finish_scene(scene);
    for (std::string& warning : scene.warnings) warning = one_line(warning);
    return scene;
  } catch (const UsageError& error) {
    throw UsageError(one_line(source + ": " + error.what()));
  } catch (const std::bad_alloc&) {
    throw Error(source + ": the model does not fit in memory");
  } catch (const std::exception& error) {
    throw Error(one_line(source + ": " + error.what()));
  }
}

}  // namespace

Scene load_scene(const std::string& source, const LoadOptions& options, Progress* progress) {
  if (progress != nullptr) progress->report(0);
  Scene scene = source.starts_with(kBuiltinPrefix) ? builtin_scene(source.substr(kBuiltinPrefix.size()))
                                                   : load_file(source, options);
  scene.source = source;
  return scene;
}

}  // namespace lucida
