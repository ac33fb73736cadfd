// glTF containers, accessors, primitives and nodes, and what a broken file is told.
#include <random>

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <sys/stat.h>

#include "kernels/core/error.h"
#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

class GltfGeometry : public SceneFiles {
 protected:
  scene::Scene open() const { return load("a.glb", g_.glb()); }
  std::string why() const { return refusal("a.glb", g_.glb()); }

  Gltf g_;
};

TEST_F(GltfGeometry, EveryContainerGivesTheSameTriangle) {
  folder_.write("Data Files/tri angle.BIN", g_.buffer());
  for (const char* uri :
       {"Data%20Files/tri%20angle.BIN", R"(.\\data files\\TRI ANGLE.bin)",
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}) {
    EXPECT_CLOSE(area_vector(load("a.GLTF", "\xef\xbb\xbf" + g_.text(uri) + "\r\n")), 0, 0, 0.5) << uri;
  }
  EXPECT_CLOSE(area_vector(open()), 0, 0, 0.5);
}

TEST_F(GltfGeometry, ReadsInterleavedQuantizedAttributes) {
  const std::string view =
      g_.view(bytes_of<std::int16_t>({9, 9, 0, 0, 0, 9, 9, 9, 32767, 0, 0, 9, 9, 9, 0, -32768, 0, 9}),
              R"("byteStride":12)");
  g_.accessor(
      R"("byteOffset":4,"componentType":5122,"normalized":true,"type":"VEC3","count":3,"bufferView":)" +
      view);
  g_.primitive(R"("attributes":{"POSITION":1})");
  EXPECT_CLOSE(corner(open(), 0, 0, 1), 1, 0, 0);
  EXPECT_CLOSE(corner(open(), 0, 0, 2), 0, -1, 0);
}

TEST_F(GltfGeometry, SparseValuesReplaceZeros) {
  g_.view("\1\2");
  g_.view(bytes_of<float>({2, 0, 0, 0, 3, 0}));
  g_.accessor(R"("componentType":5126,"type":"VEC3","count":3,
      "sparse":{"count":2,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}})");
  g_.primitive(R"("attributes":{"POSITION":1})");
  EXPECT_CLOSE(area_vector(open()), 0, 0, 3);
}

TEST_F(GltfGeometry, APrimitiveTakesOnlyItsOwnVerticesOfASharedAccessor) {
  const std::string where = g_.view(bytes_of<u32>({5, 7, 9'999'999}));
  g_.accessor(
      R"("componentType":5126,"type":"VEC3","count":10000000,"sparse":{"count":3,"values":{"bufferView":0},
      "indices":{"componentType":5125,"bufferView":)" +
      where + "}}");
  g_.packed(bytes_of<u32>({6, 7, 9'999'999}), R"("componentType":5125,"type":"SCALAR","count":3)");
  std::string primitives = R"({"attributes":{"POSITION":1},"indices":2})";
  for (int i = 0; i < 100; ++i)
    primitives += R"(,{"attributes":{"POSITION":1,"_ID":)" + std::to_string(i) + R"(},"indices":2})";
  g_.set("meshes", R"([{"primitives":[)" + primitives + "]}]");
  const scene::Scene scene = open();
  ASSERT_EQ(scene.meshes.size(), 101U);
  EXPECT_EQ(scene.meshes[{100}].positions, (std::vector<vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
}

TEST_F(GltfGeometry, StripsAndFansKeepTheirWinding) {
  g_.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
  g_.packed(std::string("\0\1\3\2", 4), R"("componentType":5121,"type":"SCALAR","count":4)");
  g_.primitive(R"("attributes":{"POSITION":1},"mode":5)");
  EXPECT_CLOSE(area_vector(open()), 0, 0, 1);
  g_.primitive(R"("attributes":{"POSITION":1},"mode":6,"indices":2)");
  EXPECT_CLOSE(area_vector(open()), 0, 0, 1);
  g_.primitive(R"("attributes":{"POSITION":1},"mode":1)");
  EXPECT_TRUE(contains(why(), "no triangles"));
}

TEST_F(GltfGeometry, VertexColoursAgreeInEveryEncoding) {
  const auto second_color = [&](const std::string& accessor) {
    g_.primitive(R"("attributes":{"POSITION":0,"COLOR_0":)" + accessor + "}");
    return open().meshes[{0}].colors.at(1);
  };
  EXPECT_CLOSE(second_color(g_.floats("VEC3", {0, 0, 0, 1, 0.2, 0.4, 0, 0, 0})), 1, 0.2, 0.4, 1);
  EXPECT_CLOSE(second_color(g_.floats("VEC4", {0, 0, 0, 0, 1, 0.2, 0.4, 0.6, 0, 0, 0, 0})), 1, 0.2, 0.4, 0.6);
  EXPECT_CLOSE(second_color(g_.packed(bytes_of<u8>({0, 0, 0, 0, 255, 51, 102, 153, 0, 0, 0, 0}),
                                      R"("componentType":5121,"normalized":true,"type":"VEC4","count":3)")),
               1, 0.2, 0.4, 0.6);
  const std::string padded =
      g_.view(bytes_of<u16>({0, 0, 0, 7, 65535, 13107, 26214, 7, 0, 0, 0, 7}), R"("byteStride":8)");
  EXPECT_CLOSE(
      second_color(g_.accessor(
          R"("componentType":5123,"normalized":true,"type":"VEC3","count":3,"bufferView":)" + padded)),
      1, 0.2, 0.4, 1);
}

TEST_F(GltfGeometry, DecodesMeshopt) {
  const std::vector<float> positions = {0, 0, 0, 4, 0, 0, 0, 1, 0};
  std::vector<u8> packed(meshopt_encodeVertexBufferBound(3, 12));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(), 3, 12));
  g_.view(bytes_of(packed),
          R"("extensions":{"EXT_meshopt_compression":{"buffer":0,"byteOffset":36,"byteStride":12,
      "count":3,"mode":"ATTRIBUTES","byteLength":)" +
              std::to_string(packed.size()) + "}}");
  g_.accessor(R"("bufferView":1,"componentType":5126,"type":"VEC3","count":3)");
  g_.primitive(R"("attributes":{"POSITION":1})");
  EXPECT_CLOSE(area_vector(open()), 0, 0, 2);
}

TEST_F(GltfGeometry, DecodesDraco) {
  const float corners[3][3] = {{0, 0, 0}, {6, 0, 0}, {0, 1, 0}};
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), corners[0], corners[1], corners[2]);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  g_.view({packed.data(), packed.size()});
  g_.accessor(R"("componentType":5126,"type":"VEC3","count":3)");
  g_.primitive(R"("attributes":{"POSITION":1},
      "extensions":{"KHR_draco_mesh_compression":{"bufferView":1,"attributes":{"POSITION":0}}})");
  EXPECT_CLOSE(area_vector(open()), 0, 0, 3);
}

TEST_F(GltfGeometry, NodesComposeAndShareTheirMesh) {
  g_.set(
      "nodes",
      R"([{"mesh":0,"children":[1],"translation":[5,0,0],"rotation":[0,0,0.7071068,0.7071068],"scale":[2,3,1]},
                      {"mesh":0,"matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,1,7,1]},
                      {"mesh":0,"name":"not in the scene"}])");
  const scene::Scene scene = open();
  EXPECT_EQ(scene.meshes.size(), 1U);
  EXPECT_EQ(triangle_count(scene), 2U);
  EXPECT_CLOSE(corner(scene, 0, 0, 1), 5, 2, 0);
  EXPECT_CLOSE(corner(scene, 1, 0, 1), 2, 2, 7);
  EXPECT_CLOSE(scene::PosedScene(scene).bounds().lo, -1, 0, 0);
  EXPECT_CLOSE(scene::PosedScene(scene).bounds().hi, 5, 2, 7);
}

TEST_F(GltfGeometry, GpuInstancesApplyBeforeTheirNode) {
  g_.floats("VEC3", {0, 0, 1, 0, 0, 2});
  g_.set(
      "nodes",
      R"([{"mesh":0,"scale":[1,1,10],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}}])");
  const scene::Scene scene = open();
  EXPECT_EQ(scene.meshes.size(), 1U);
  EXPECT_CLOSE(corner(scene, 1, 0, 1), 1, 0, 20);
}

TEST_F(GltfGeometry, AZeroScaleFlattensTheMesh) {
  g_.set("nodes", R"([{"mesh":0,"scale":[2,2,0]}])");
  const scene::Scene scene = open();
  EXPECT_CLOSE(area_vector(scene), 0, 0, 2);
}

TEST_F(GltfGeometry, BadNumbersAreRepairedAndZeroAreasKept) {
  const float nan = std::nanf("");
  g_.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 5, 5, 5, 5, 5, 5, 5, 5, 5, nan, 0, 0, 0, 0, 0, 0, 9, 0});
  g_.floats("VEC3", {0, 0, 0, nan, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1});
  g_.primitive(R"("attributes":{"POSITION":1,"NORMAL":2})");
  const scene::Scene scene = open();
  EXPECT_EQ(triangle_count(scene), 2U);
  EXPECT_EQ(scene.models[{0}].warnings.size(), 1U);
  for (int i = 0; i < 3; ++i) EXPECT_CLOSE(scene.meshes[{0}].normals[i], 0, 0, 1);
  for (const vec3 normal : scene.meshes[{0}].normals) EXPECT_NEAR(length(normal), 1, 1e-6);
}

TEST_F(GltfGeometry, UnknownExtensionsAreNamed) {
  g_.set("extensionsUsed", R"(["ACME_fur","KHR_materials_ior"])");
  ASSERT_EQ(open().models[{0}].warnings.size(), 1U);
  EXPECT_TRUE(contains(open().models[{0}].warnings[0], "ACME_fur"));
  g_.set("extensionsRequired", R"(["ACME_fur"])");
  EXPECT_TRUE(contains(why(), "required extension ACME_fur"));
}

TEST_F(GltfGeometry, EachFaultIsNamedWithItsPlace) {
  folder_.write("a.bin", g_.buffer());
  ASSERT_EQ(mkfifo((folder_.path() / "pipe.bin").c_str(), 0600), 0);
  const std::string sound = g_.text("a.bin");
  const std::vector<std::array<std::string, 3>> faults = {
      {R"("count":3)", R"("count":4)", "accessors[0] reaches past"},
      {R"("count":3)", R"("count":1e30)", "accessors[0].count is too large"},
      {R"("count":3)", R"("count":-3)", "accessors[0].count should be a whole number"},
      {R"("bufferView":0,"componentType":5126,"type":"VEC3","count":3)",
       R"("componentType":5126,"type":"VEC3","count":4000000000)", "count is too large"},
      {R"("byteOffset":0)", R"("byteOffset":4)", "bufferViews[0] reaches past"},
      {R"("byteOffset":0)", R"("byteStride":4)", "byteStride does not suit"},
      {"VEC3", "VEC2", "POSITION should have 3 numbers"},
      {R"("mesh":0)", R"("mesh":1)", "names meshes[1], which does not exist"},
      {R"("mesh":0)", R"("mesh":"0")", "nodes[0].mesh should be a number"},
      {R"("mesh":0)", R"("mesh":0,"children":[0])", "cycle"},
      {R"("mesh":0)", R"("mesh":0,"children":[1,1]},{)", "already has a parent"},
      {R"("mesh":0)", R"("mesh":0,"scale":[1,1])", "scale should have 3 numbers"},
      {R"("mesh":0)", R"("mesh":0,"scale":[1,null,1])", "scale[1] is null"},
      {"2.0", "1.0", "version 1.0"},
      {"a.bin", "gone.bin", "\"gone.bin\" was not found"},
      {"a.bin", "pipe.bin", "\"pipe.bin\" is not a regular file"},
      {"a.bin", "https://example.invalid/a.bin", "not a local file"},
      {"}]}]", "}]", "JSON"}};
  for (const auto& [from, to, message] : faults)
    EXPECT_TRUE(contains(refusal("a.gltf", replaced(sound, from, to)), message));

  EXPECT_TRUE(contains(refusal("a.glb", g_.glb().substr(0, 99)), "cut short"));
  g_.packed(std::string("\0\1\3", 3), R"("componentType":5121,"type":"SCALAR","count":3)");
  g_.primitive(R"("attributes":{"POSITION":0},"indices":1)");
  EXPECT_TRUE(contains(why(), "names vertex 3"));
}

TEST_F(GltfGeometry, DamageGivesASoundSceneOrAnError) {
  g_.packed(std::string("\0\1\2", 3), R"("componentType":5121,"type":"SCALAR","count":3)");
  g_.floats("VEC2", {0, 0, 1, 0, 0, 1});
  g_.primitive(R"("attributes":{"POSITION":0,"NORMAL":0,"TEXCOORD_0":2},"indices":1,"material":0)");
  g_.set("materials", R"([{"extensions":{"KHR_materials_anisotropy":{"anisotropyStrength":1}}}])");
  std::mt19937 random(1);
  int opened = 0;
  for (int trial = 0; trial < 800; ++trial) {
    std::string file = g_.glb();
    char& byte = file[random() % file.size()];
    byte = static_cast<char>(byte >= '0' && byte <= '9' ? '0' + random() % 10 : random());
    try {
      const kernels::Mesh mesh = load("a.glb", file).meshes[{0}];
      for (const vec4 tangent : mesh.tangents) EXPECT_NEAR(length(vec3(tangent)), 1, 1e-5);
      ++opened;
    } catch (const Error& error) {
      EXPECT_FALSE(contains(error.what(), "\n"));
    }
  }
  EXPECT_GT(opened, 100);
}

}  // namespace
}  // namespace lucida::test
