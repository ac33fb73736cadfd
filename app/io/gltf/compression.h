// glTF's two kinds of compressed geometry: meshopt for buffer views, Draco for whole primitives.
#pragma once

#include "app/base/file_bytes.h"
#include "app/io/gltf/accessors.h"

namespace draco {
class Mesh;
}

namespace lucida::io::gltf {

/// `extension` is a buffer view's EXT_meshopt_compression object.
u64 meshopt_size(const Json& extension, std::span<const u8> packed);
Bytes decode_meshopt(const Json& extension, std::span<const u8> packed);

class DracoMesh {
 public:
  /// `extension` is a primitive's KHR_draco_mesh_compression object.
  DracoMesh(const Json& extension, std::span<const u8> packed, Loading& loading);

  std::vector<uvec3> triangles() const;
  /// The attribute that `id` names, one element a vertex.
  Elements attribute(const Json& id, bool normalized) const;

 private:
  Loading& loading_;
  std::shared_ptr<draco::Mesh> mesh_;
};

}  // namespace lucida::io::gltf
