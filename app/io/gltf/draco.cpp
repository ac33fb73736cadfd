// KHR_draco_mesh_compression through the Draco library.
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "app/io/gltf/compression.h"

namespace lucida::io::gltf {
namespace {

/// Draco allocates by the counts that open its stream, so they are read first and held to the limits.
void check_counts(const Json& extension, draco::DecoderBuffer buffer, Loading& loading) {
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) extension.fail("holds no Draco data");
  if (header.version_major != 2 || header.version_minor != 2)
    extension.fail("should hold Draco's bitstream 2.2");
  buffer.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));
  draco::GeometryMetadata metadata;
  bool sound = (header.flags & METADATA_FLAG_MASK) == 0 ||
               draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata);
  const bool edgebreaker = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
  u8 traversal = 0;
  u32 faces = 0;
  u32 points = 0;
  sound = sound && (!edgebreaker || buffer.Decode(&traversal)) &&
          draco::DecodeVarint(edgebreaker ? &points : &faces, &buffer) &&
          draco::DecodeVarint(edgebreaker ? &faces : &points, &buffer);
  if (!sound) extension.fail("holds broken data");
  loading.add_triangles(faces);
  // The decoder's own tables.
  loading.add_unpacked(64 * (u64{faces} + points) + buffer.remaining_size());
}

}  // namespace

DracoMesh::DracoMesh(const Json& extension, std::span<const u8> packed, Loading& loading)
    : loading_(loading) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(packed.data()), packed.size());
  check_counts(extension, buffer, loading);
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
  if (elements.width < 1 || elements.width > 4) id.fail("names broken Draco data");
  loading_.add_unpacked(sizeof(float) * elements.width * mesh_->num_points());
  elements.values.resize(elements.width * mesh_->num_points());
  for (u32 i = 0; i < mesh_->num_points(); ++i) {
    const draco::AttributeValueIndex value = source.mapped_index(draco::PointIndex(i));
    if (value.value() >= source.size() || !source.ConvertValue(value, &elements.values[i * elements.width])) {
      id.fail("names broken Draco data");
    }
  }
  return elements;
}

}  // namespace lucida::io::gltf
