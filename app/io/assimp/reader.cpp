#include "app/io/assimp/reader.h"

#include "app/io/assimp/collada_nodes.h"
#include "app/io/assimp/importer.h"
#include "app/io/assimp/isolation.h"
#include "app/io/prepare/mesh_ops.h"
#include "app/io/reading/text.h"

namespace lucida::assimp {

Scene read(Bytes file, Loading& loading) {
  const std::string format = extension_of(loading.path()).substr(1);
  if (format == "dae") {
    Bytes text = file;
    check_collada_nodes(as_utf8(text), loading);
  }
  // Several times what assimp needs for a sound file, on a slow machine.
  const Caps caps{.memory_bytes = loading.allowance(), .cpu_seconds = 10 + (file.size() >> 19U)};
  Import import =
      unpack(run_isolated([&] { return pack(import_file(file, format, loading)); }, caps, loading));
  file = Bytes();

  Scene& scene = import.scene;
  ImageQueue images(loading);
  for (Import::Paint& paint : import.paints) {
    for (PhongMap* map : maps_of(paint.material)) {
      map->folder = loading.folder();
      if (const auto found = import.embedded.find(map->reference); found != import.embedded.end())
        map->embedded = found->second;
    }
    add_material(paint.material, paint.vertex_colors, images, scene);
  }
  images.decode_into(scene, [&](std::size_t, Mesh& mesh) { smooth_and_weld(mesh, kDefaultCrease, loading); });
  return std::move(scene);
}

}  // namespace lucida::assimp
