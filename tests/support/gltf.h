// Writes small glTF files for tests.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernels/core/vec.h"

namespace lucida::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A glTF file that starts as one triangle: accessor 0, mesh 0, node 0.
class Gltf {
 public:
  Gltf() {
    floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
    set("asset", R"({"version":"2.0"})").set("scenes", R"([{"nodes":[0]}])").set("nodes", R"([{"mesh":0}])");
    primitive(R"("attributes":{"POSITION":0})");
  }

  /// Each returns the index of what it adds, as text. `fields` is JSON without its braces.
  std::string view(const std::string& bytes, const std::string& fields = "") {
    views_.push_back(R"("buffer":0,"byteOffset":)" + std::to_string(buffer_.size()) + R"(,"byteLength":)" +
                     std::to_string(bytes.size()) + (fields.empty() ? "" : "," + fields));
    buffer_ += bytes + std::string(-bytes.size() % 4, '\0');
    return std::to_string(views_.size() - 1);
  }
  std::string accessor(const std::string& fields) {
    accessors_.push_back(fields);
    return std::to_string(accessors_.size() - 1);
  }
  std::string packed(const std::string& bytes, const std::string& fields) {
    return accessor(R"("bufferView":)" + view(bytes) + "," + fields);
  }
  std::string floats(const std::string& type, const std::vector<float>& values) {
    const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    return packed(bytes_of(values), R"("componentType":5126,"type":")" + type + R"(","count":)" +
                                        std::to_string(values.size() / width));
  }

  /// Sets a top-level member to this JSON.
  Gltf& set(const std::string& key, const std::string& json) {
    members_[key] = json;
    return *this;
  }
  /// Makes mesh 0 one primitive with these fields.
  Gltf& primitive(const std::string& fields) {
    return set("meshes", R"([{"primitives":[{)" + fields + "}]}]");
  }

  /// As text, with the buffer at this URI.
  std::string text(const std::string& uri) const {
    std::string json = R"({"buffers":[{"byteLength":)" + std::to_string(buffer_.size()) +
                       (uri.empty() ? "" : R"(,"uri":")" + uri + '"') + R"(}],"bufferViews":)" +
                       array_of(views_) + R"(,"accessors":)" + array_of(accessors_);
    for (const auto& [key, value] : members_) json.append(",\"").append(key).append("\":").append(value);
    return json + "}";
  }
  std::string glb() const {
    std::string json = text("");
    json.append(-json.size() % 4, ' ');
    const auto word = [](std::size_t value) { return bytes_of<u32>({static_cast<u32>(value)}); };
    return "glTF" + word(2) + word(28 + json.size() + buffer_.size()) + word(json.size()) + "JSON" + json +
           word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
  }
  const std::string& buffer() const { return buffer_; }

 private:
  static std::string array_of(const std::vector<std::string>& objects) {
    std::string json;
    for (const std::string& fields : objects) json += (json.empty() ? "{" : ",{") + fields + "}";
    return "[" + json + "]";
  }

  std::string buffer_;
  std::vector<std::string> views_;
  std::vector<std::string> accessors_;
  std::map<std::string, std::string> members_;
};

/// The node "arm" has the mesh "strip", and the joint "shoulder" with its child "elbow" at x = 1. The strip
/// faces +Z, spans x from 0 to 2 and y from 0 to 1, and has two triangles in each column. The elbow's weight
/// is x / 2. Each clip lasts a second, at an even pace:
/// - "Bend" turns the elbow by 90 degrees about +Z;
/// - "Walk" moves the arm by 4 along +X;
/// - "Swell" weights a morph target that moves each vertex by its y along +Z.
inline Gltf bending_strip(u32 columns = 2) {
  std::vector<float> positions;
  std::vector<float> normals;
  std::vector<float> offsets;
  std::vector<float> weights;
  std::vector<float> joints;
  for (u32 column = 0; column <= columns; ++column) {
    const float share = static_cast<float>(column) / static_cast<float>(columns);
    for (const float y : {1.0F, 0.0F}) {
      positions.insert(positions.end(), {2 * share, y, 0});
      normals.insert(normals.end(), {0, 0, 1});
      offsets.insert(offsets.end(), {0, 0, y});
      weights.insert(weights.end(), {1 - share, share, 0, 0});
      joints.insert(joints.end(), {0, 1, 0, 0});
    }
  }
  Gltf g;
  g.floats("VEC3", positions);
  g.floats("VEC3", normals);
  g.floats("VEC4", joints);
  g.floats("VEC4", weights);
  g.floats("VEC3", offsets);
  g.primitive(R"("mode":5,"material":0,"attributes":{"POSITION":1,"NORMAL":2,"JOINTS_0":3,"WEIGHTS_0":4},
                 "targets":[{"POSITION":5}])");
  g.set("materials", R"([{"name":"cloth","doubleSided":true,"pbrMetallicRoughness":{"metallicFactor":0}}])");
  g.floats("MAT4",
           {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1});
  g.set("skins", R"([{"joints":[2,3],"inverseBindMatrices":6}])");
  g.set("nodes", R"([{"name":"arm","children":[1,2]},{"name":"strip","mesh":0,"skin":0},
                     {"name":"shoulder","children":[3]},{"name":"elbow","translation":[1,0,0]}])");
  g.floats("SCALAR", {0, 1});
  g.floats("VEC4", {0, 0, 0, 1, 0, 0, 0.70710678F, 0.70710678F});
  g.floats("VEC3", {0, 0, 0, 4, 0, 0});
  g.set("animations", R"([
    {"name":"Bend","samplers":[{"input":7,"output":8}],"channels":[{"sampler":0,"target":{"node":3,"path":"rotation"}}]},
    {"name":"Walk","samplers":[{"input":7,"output":9}],"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]},
    {"name":"Swell","samplers":[{"input":7,"output":7}],"channels":[{"sampler":0,"target":{"node":1,"path":"weights"}}]}])");
  return g;
}

}  // namespace lucida::test
