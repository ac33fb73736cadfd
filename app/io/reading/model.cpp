#include "app/io/reading/model.h"

#include "app/base/wording.h"
#include "app/io/assimp/reader.h"
#include "app/io/gltf/reader.h"
#include "app/io/obj/reader.h"
#include "app/io/ply/reader.h"
#include "app/io/prepare/finish.h"
#include "app/io/stl/reader.h"

namespace lucida::io {
namespace {

using Reader = Asset (*)(Bytes, Loading&);

Reader reader_for(const std::filesystem::path& path) {
  const std::string kind = extension_of(path);
  if (kind == ".gltf" || kind == ".glb") return gltf::read;
  if (kind == ".obj") return obj::read;
  if (kind == ".ply") return ply::read;
  if (kind == ".stl") return stl::read;
  if (kind == ".fbx" || kind == ".dae") return assimp::read;
  return nullptr;
}

scene::Scene read_and_finish(Loading& loading) {
  const Reader reader = reader_for(loading.path());
  if (reader == nullptr && std::filesystem::is_regular_file(loading.path()))
    throw Error("not a model that Lucida reads (.gltf, .glb, .obj, .ply, .stl, .fbx or .dae)");
  Bytes bytes = loading.read(loading.path());
  if (reader == nullptr || bytes.empty()) throw Error("the file is empty");
  return finish_scene(reader(std::move(bytes), loading), loading);
}

}  // namespace

scene::Scene read_model(Loading& loading) {
  const std::string name = loading.path().string() + ": ";
  const auto named = [&name](const std::string& cause) {
    return without_controls(cause.starts_with(name) ? cause : name + cause);
  };
  try {
    return read_and_finish(loading);
  } catch (const Cancelled&) {
    throw;
  } catch (const UsageError& error) {
    throw UsageError(named(error.what()));
  } catch (const std::bad_alloc&) {
    throw Error(named("the model does not fit in memory"));
  } catch (const std::exception& error) {
    throw Error(named(error.what()));
  }
}

}  // namespace lucida::io
