// Zeros in place of a file's content, and sizes that the renderer cannot resolve, do not pass in silence.
#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

class SilentFaults : public SceneFiles {
 protected:
  /// The warnings, or the error.
  std::string complaints(const std::string& name, const std::string& content) const {
    try {
      const scene::Scene scene = load(name, content);
      std::string all;
      for (const std::string& warning : scene.models[{0}].warnings) all += warning;
      return all;
    } catch (const Error& error) {
      return error.what();
    }
  }
};

std::string with_zero_tail(std::string content, std::size_t count) {
  return content.replace(content.size() - count, count, count, '\0');
}

/// Twelve triangles with no vertex in common, and no number that is 0.
std::vector<float> loose_corners() {
  std::vector<float> values(108);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(1 + i * i % 29);
  return values;
}

/// The accessor for `last` is at the end of the buffer.
Gltf loose_gltf(const std::string& last) {
  Gltf gltf;
  std::vector<float> values = loose_corners();
  const std::string position = R"("attributes":{"POSITION":)" + gltf.floats("VEC3", values);
  if (last == "POSITION") return gltf.primitive(position + "}");
  if (last == "indices") {
    std::vector<u32> indices(36);
    for (u32 i = 0; i < indices.size(); ++i) indices[i] = i;
    return gltf.primitive(
        position + R"(},"indices":)" +
        gltf.packed(bytes_of(indices), R"("componentType":5125,"type":"SCALAR","count":36)"));
  }
  values.resize(last == "NORMAL" ? 108 : 72);
  gltf.set("materials", R"([{"extensions":{"KHR_materials_anisotropy":{"anisotropyStrength":1}}}])");
  return gltf.primitive(position + ",\"" + last + "\":" +
                        gltf.floats(last == "NORMAL" ? "VEC3" : "VEC2", values) + R"(},"material":0)");
}

TEST_F(SilentFaults, AZeroedTailIsReportedInEveryFormat) {
  const std::vector<float> values = loose_corners();
  std::string obj;
  std::string text_stl = "solid\n";
  std::string stl = std::string(80, ' ') + bytes_of<u32>({12});
  std::string faces;
  std::string strip = bytes_of<int>({36});
  for (int t = 0; t < 12; ++t) {
    const auto first = values.begin() + std::ptrdiff_t{9} * t;
    text_stl += "facet\nouter loop\n";
    for (auto p = first; p != first + 9; p += 3) {
      obj += formatted("v {} {} {}\n", p[0], p[1], p[2]);
      text_stl += formatted("vertex {} {} {}\n", p[0], p[1], p[2]);
    }
    obj += "f -3 -2 -1\n";
    text_stl += "endloop\nendfacet\n";
    stl += std::string(12, '\0') + bytes_of(std::vector(first, first + 9)) + std::string(2, '\0');
    faces += bytes_of<int>({3, 3 * t, 3 * t + 1, 3 * t + 2});
    strip += bytes_of<int>({3 * t, 3 * t + 1, 3 * t + 2});
  }
  const auto ply = [&values](const std::string& element, const std::string& rows) {
    return "ply\nformat binary_little_endian 1.0\nelement vertex 36\nproperty float x\nproperty float "
           "y\nproperty float z\n" +
           (element.empty() ? "" : "element " + element + "\nproperty list int int vertex_indices\n") +
           "end_header\n" + bytes_of(values) + rows;
  };
  const std::vector<std::pair<std::string, std::string>> files = {
      {"a.obj", obj},
      {"text.stl", text_stl + "endsolid\n"},
      {"binary.stl", stl},
      {"faces.ply", ply("face 12", faces)},
      {"strip.ply", ply("tristrips 1", strip)},
      {"cloud.ply", ply("", "")},
      {"indices.glb", loose_gltf("indices").glb()},
      {"positions.glb", loose_gltf("POSITION").glb()},
      {"normals.glb", loose_gltf("NORMAL").glb()},
      {"uvs.glb", loose_gltf("TEXCOORD_0").glb()},
      {"a.dae", kCollada}};
  for (const auto& [name, content] : files) {
    EXPECT_EQ(complaints(name, content), "") << name;
    for (std::size_t zeros = 64; zeros < 140; zeros += 25)
      EXPECT_TRUE(contains(complaints(name, with_zero_tail(content, zeros)), "partly copied"))
          << name << ' ' << zeros;
  }
}

TEST_F(SilentFaults, ZerosInAMaterialLibraryOrABufferFileAreReported) {
  const std::string obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n";
  folder_.write("a.mtl", "newmtl m\n" + std::string(9, '\0') + "\nKs 0 0 0\n");
  EXPECT_TRUE(contains(complaints("a.obj", obj), "a.mtl has 9 zero bytes"));
  folder_.write("a.mtl", std::string("newmtl m\n") + '\0');
  EXPECT_EQ(complaints("a.obj", obj), "");

  const Gltf gltf = loose_gltf("indices");
  folder_.write("a.bin", with_zero_tail(gltf.buffer(), 24));
  EXPECT_TRUE(contains(complaints("a.gltf", gltf.text("a.bin")), "2 triangles of nothing but zeros"));
}

TEST_F(SilentFaults, ASizeBeyondTheRenderersRangeIsReported) {
  for (const double size : {1e-60, 1e-20, 1e-13, 1e-8, 1.0, 1e12, 1e14, 1e18}) {
    const std::string scaled = formatted(R"([{{"mesh":0,"scale":[{0},{0},{0}]}}])", size);
    for (const std::string& said :
         {complaints("a.obj", formatted("v 0 0 0\nv {0} 0 0\nv 0 {0} 0\nf 1 2 3\n", size)),
          complaints("a.glb", Gltf().set("nodes", scaled).glb())})
      EXPECT_EQ(said.find("renderer's range") != std::string::npos, size < 1e-9 || size > 1e13) << size;
  }
}

}  // namespace
}  // namespace lucida::test
