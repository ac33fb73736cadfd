// EXT_meshopt_compression through meshoptimizer, which asserts its preconditions: they are checked here.
#include <meshoptimizer.h>

#include "app/io/gltf/compression.h"

namespace lucida::io::gltf {
namespace {

void apply_filter(const Json& filter, Bytes& bytes, u64 count, u64 stride) {
  const std::string name = filter.text("NONE");
  if (name == "OCTAHEDRAL" && stride <= 8) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (name == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (name == "COLOR" && stride <= 8) {
    meshopt_decodeFilterColor(bytes.data(), count, stride);
  } else if (name == "EXPONENTIAL") {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (name != "NONE") {
    filter.fail("is unknown, or does not suit byteStride");
  }
}

}  // namespace

u64 meshopt_size(const Json& extension, std::span<const u8> packed) {
  const std::string mode = extension["mode"].text();
  const u64 count = extension["count"].integer();
  const u64 stride = extension["byteStride"].integer();
  const bool attributes = mode == "ATTRIBUTES";
  const bool triangles = mode == "TRIANGLES";
  if (!attributes && !triangles && mode != "INDICES") extension["mode"].fail("is unknown");
  const bool stride_suits =
      attributes ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4;
  if (!stride_suits) extension["byteStride"].fail("does not suit the mode");
  if (triangles && count % 3 != 0) extension["count"].fail("should be a multiple of 3");
  // At best the codec spends two bits on 256 bytes.
  if (count * stride > 1024 * packed.size())
    extension["count"].fail("is more than the compressed data holds");
  return count * stride;
}

Bytes decode_meshopt(const Json& extension, std::span<const u8> packed) {
  Bytes bytes(meshopt_size(extension, packed));
  if (bytes.empty()) return bytes;
  const u64 count = extension["count"].integer();
  const u64 stride = extension["byteStride"].integer();
  const bool attributes = extension["mode"].text() == "ATTRIBUTES";
  const bool triangles = extension["mode"].text() == "TRIANGLES";
  const auto decode = attributes ? meshopt_decodeVertexBuffer
                      : triangles
                          ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
                          : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
  if (decode(bytes.data(), count, stride, packed.data(), packed.size()) != 0)
    extension.fail("holds broken data");
  if (attributes) apply_filter(extension["filter"], bytes, count, stride);
  return bytes;
}

}  // namespace lucida::io::gltf
