// KHR_draco_mesh_compression through the Draco library.
#include <draco/compression/decode.h>

#include "app/scene/gltf/compression.h"

namespace lucida::gltf {

DracoMesh::DracoMesh(const Json& extension, std::span<const u8> packed) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(packed.data()), packed.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) extension.fail("holds broken data: " + decoded.status().error_msg_string());
  mesh_ = std::move(decoded).value();
}

std::vector<uvec3> DracoMesh::triangles() const {
  std::vector<uvec3> triangles(mesh_->num_faces());
  for (u32 i = 0; i < triangles.size(); ++i) {
    const draco::Mesh::Face& face = mesh_->face(draco::FaceIndex(i));
    triangles[i] = {face[0].value(), face[1].value(), face[2].value()};
  }
  return triangles;
}

Elements DracoMesh::attribute(const Json& id, bool normalized) const {
  const int index = mesh_->GetAttributeIdByUniqueId(static_cast<u32>(id.integer()));
  if (index < 0) id.fail("names an attribute that the Draco data lacks");
  draco::PointAttribute& source = *mesh_->attribute(index);
  source.set_normalized(normalized);
  Elements elements{source.num_components(), {}};
  elements.values.resize(elements.width * mesh_->num_points());
  for (u32 i = 0; i < mesh_->num_points(); ++i) {
    const draco::AttributeValueIndex value = source.mapped_index(draco::PointIndex(i));
    if (value.value() >= source.size() || !source.ConvertValue(value, &elements.values[i * elements.width])) {
      id.fail("names broken Draco data");
    }
  }
  return elements;
}

}  // namespace lucida::gltf
