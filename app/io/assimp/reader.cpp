#include "app/io/assimp/reader.h"

#include "app/io/assimp/collada_nodes.h"
#include "app/io/assimp/importer.h"
#include "app/io/assimp/unread.h"
#include "app/io/prepare/mesh_ops.h"
#include "app/io/reading/damage.h"
#include "app/io/reading/text.h"

namespace lucida::io::assimp {

Asset read(Bytes file, Loading& loading) {
  const std::string format = extension_of(loading.path()).substr(1);
  loading.chosen_variant({});  // these formats have none, so naming one is an error
  if (format == "dae") {
    Bytes text = file;
    check_collada_nodes(as_utf8(text), loading);
  }
  Import import = import_in_child(file, format, loading);
  Asset& asset = import.asset;
  if (!is_binary_fbx(as_text(file))) {
    warn_of_zeros(as_utf8(file), "the file", asset);
  } else if (constexpr std::size_t kEndMarkSize = 16; zero_tail(file) >= kEndMarkSize) {
    warn(asset, zero_fill_message("the file has zeros in place of its end mark"));
  }
  file = Bytes();

  ImageQueue images(loading);
  for (Import::MaterialSource& source : import.materials) {
    for (PhongMap* map : maps_of(source.material)) {
      map->folder = loading.folder();
      if (const auto found = import.embedded.find(map->reference); found != import.embedded.end())
        map->embedded = found->second;
    }
    add_material(source.material, source.vertex_colors, images, asset);
  }
  images.decode_into(
      asset, [&](std::size_t, kernels::Mesh& mesh) { smooth_and_weld(mesh, kDefaultCrease, loading); });
  return std::move(asset);
}

}  // namespace lucida::io::assimp
