// PLY, STL, COLLADA and FBX files.
#include <algorithm>
#include <random>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>

#include "kernels/core/error.h"
#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

using MeshFormats = SceneFiles;

constexpr const char* kVertices = "element vertex 5\nproperty float x\nproperty float y\nproperty float z\n";
constexpr const char* kFaces = "element face 2\nproperty list uchar int vertex_indices\n";
constexpr const char* kPoints = "0 0 0\n2 0 0\n2 2 0\n1 3 0\n0 2 0\n";
/// A pentagon of area 5 and a square of area 4.
constexpr const char* kPolygons = "5 0 1 2 3 4\n4 0 1 2 4\n";

std::string text_ply() {
  return std::string("ply\nformat ascii 1.0\n") + kVertices + kFaces + "end_header\n" + kPoints + kPolygons;
}

/// The first coordinate's bytes are all line feeds, which a careless reader takes for the header's.
std::string binary_ply(bool big_endian) {
  const auto words = [big_endian](std::string bytes) {
    for (auto word = bytes.begin(); big_endian && word != bytes.end(); word += 4)
      std::reverse(word, word + 4);
    return bytes;
  };
  return std::string("ply\nformat binary_") + (big_endian ? "big" : "little") + "_endian 1.0\n" + kVertices +
         kFaces + "end_header\n" +
         words(bytes_of<float>({bits_float(0x0a0a0a0a), 0, 0, 2, 0, 0, 2, 2, 0, 1, 3, 0, 0, 2, 0})) + '\5' +
         words(bytes_of<int>({0, 1, 2, 3, 4})) + '\4' + words(bytes_of<int>({0, 1, 2, 4}));
}

constexpr const char* kTextStl =
    "solid a b\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 "
    "0\nendloop\nendfacet\nendsolid\n";

std::string binary_stl() {
  return "solid" + std::string(75, ' ') + bytes_of<u32>({1}) +
         bytes_of<float>({1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 1, 0}) + std::string(2, '\0');
}

TEST_F(MeshFormats, PlyPolygonsAgreeInEverySpelling) {
  for (const std::string& file :
       {text_ply(), replaced(text_ply(), "\n", "\r\n"), replaced(text_ply(), "\n", " \n\n\t"),
        "\xef\xbb\xbf" + text_ply(), replaced(text_ply(), "float x", "FLOAT X"),
        replaced(text_ply(), "1 3 0", "1.0 3e0 -.0"), binary_ply(false), binary_ply(true),
        replaced(binary_ply(false), "header\n", "header\r\n"),
        std::string("ply\nformat ascii 1.0\n") + kFaces + kVertices + "end_header\n" + kPolygons + kPoints}) {
    SCOPED_TRACE(file);
    const scene::Scene scene = load("a.PLY", file);
    EXPECT_EQ(triangle_count(scene), 5U);
    EXPECT_CLOSE(area_vector(scene), 0, 0, 9);
  }
}

TEST_F(MeshFormats, PlyColoursAgreeInEveryEncoding) {
  const std::string rgb = "property @ red\nproperty @ green\nproperty @ blue\n";
  const std::vector<std::pair<std::string, std::string>> encodings = {
      {replaced(rgb, "@", "uchar"), "255 188 0"},
      {replaced(rgb + "property @ alpha\n", "@", "uchar"), "255 188 0 255"},
      {replaced(rgb, "@", "ushort"), "65535 48316 0"},
      {replaced(rgb, "@", "int"), "255 188 0"},
      {replaced(rgb, "@", "float"), "1 0.7373 0"},
      {replaced(rgb, "@", "float"), "255 188 0"},
      {replaced(rgb + "property @ alpha\n", "@", "double"), "1 0.7373 0 1"},
      {replaced(rgb, "@ ", "uchar diffuse_"), "255 188 0"}};
  for (const auto& [properties, color] : encodings) {
    SCOPED_TRACE(properties);
    const std::string file = replaced(replaced(text_ply(), kFaces, properties + kFaces), kPoints,
                                      replaced(kPoints, "\n", " " + color + "\n"));
    const kernels::Mesh mesh = load("a.ply", file).meshes[{0}];
    ASSERT_FALSE(mesh.colors.empty());
    EXPECT_CLOSE(mesh.colors[0], 1, 0.503, 0, 1);
  }
}

TEST_F(MeshFormats, PlyFaceCoordinatesKeepTheirSeams) {
  std::string file = replaced(text_ply(), "end_header", "property list uchar float texcoord\nend_header");
  file = replaced(file, kPolygons, "3 0 1 2 6 0 0 0 0 0 0\n3 0 2 4 6 1 1 1 1 1 1\n");
  const kernels::Mesh mesh = load("a.ply", file).meshes[{0}];
  EXPECT_CLOSE(mesh.uvs[0].at(mesh.triangles[0].x), 0, 1);
  EXPECT_CLOSE(mesh.uvs[0].at(mesh.triangles[1].x), 1, 0);
}

TEST_F(MeshFormats, PlyStarsAreCoveredOnce) {
  std::mt19937 random(1);
  for (int corners = 4; corners < 60; ++corners) {
    std::vector<float> radii(corners);
    for (float& radius : radii) radius = 0.1F + static_cast<float>(random() % 100) / 100;
    const float step = 2 * kPi / static_cast<float>(corners);
    std::string points;
    std::string face = std::to_string(corners);
    float expected = 0;
    for (int i = 0; i < corners; ++i) {
      const float angle = step * static_cast<float>(i);
      points += std::to_string(radii[i] * std::cos(angle)) + " 7 " +
                std::to_string(radii[i] * std::sin(angle)) + "\n";
      face += " " + std::to_string(i);
      expected += radii[i] * radii[(i + 1) % corners] * std::sin(step) / 2;
    }
    const std::string file =
        replaced(replaced(text_ply(), "vertex 5", "vertex " + std::to_string(corners)), "face 2", "face 1");
    const scene::Scene scene = load("a.ply", replaced(replaced(file, kPolygons, face), kPoints, points));
    ASSERT_EQ(triangle_count(scene), corners - 2U);
    EXPECT_NEAR(surface_area(scene), expected, 1e-4) << corners;
  }
}

TEST_F(MeshFormats, PlyFaultsAreNamed) {
  EXPECT_TRUE(contains(refusal("a.ply", replaced(text_ply(), "face 2", "face 2000000000")), "cut short"));
  EXPECT_TRUE(contains(refusal("a.ply", binary_ply(false).substr(0, 200)), "cut short"));
  EXPECT_TRUE(contains(refusal("a.ply", replaced(text_ply(), "2 4\n", "2 5\n")), "vertex 5"));
  EXPECT_TRUE(contains(refusal("a.ply", replaced(text_ply(), "2 2 0", "2 2")), "line 12"));
}

TEST_F(MeshFormats, StlIsFlatWhateverItsNormalsSay) {
  for (const std::string& file :
       {std::string(kTextStl), replaced(kTextStl, "\n", "\r\n"), replaced(kTextStl, "vertex", "VERTEX"),
        binary_stl(), binary_stl() + "padding"}) {
    const scene::Scene scene = load("a.STL", file);
    EXPECT_CLOSE(area_vector(scene), 0, 0, 1);
    EXPECT_TRUE(scene.meshes[{0}].normals.empty());
  }
  EXPECT_TRUE(contains(refusal("a.stl", binary_stl().substr(0, 120)), "cut short"));
}

TEST_F(MeshFormats, StlFacetColoursAgreeInBothConventions) {
  const auto colored = [this](const std::string& comment, u16 word) {
    return load("a.stl",
                binary_stl().replace(0, comment.size(), comment).replace(132, 2, bytes_of<u16>({word})))
        .meshes[{0}]
        .colors;
  };
  EXPECT_CLOSE(colored("VisCAM", 0x8000 | 31 << 10).at(0), 1, 0, 0, 1);
  EXPECT_CLOSE(colored("COLOR=", 31).at(0), 1, 0, 0, 1);
  EXPECT_TRUE(colored("COLOR=", 0x8000).empty());
  EXPECT_TRUE(colored("VisCAM", 31).empty());
}

TEST_F(MeshFormats, ColladaIsTurnedUprightAndPosed) {
  const scene::Scene scene = load("a.dae", kCollada);
  EXPECT_CLOSE(area_vector(scene), 0, 1, 0);
  EXPECT_CLOSE(corner(scene, 0, 0, 0), 0, 3, 0);
  EXPECT_CLOSE(scene.materials[{0}].material.base_color, 1, 0, 0);
  EXPECT_CLOSE(corner(scene, 0, 0, 0, {1}), 0, 4, 0);
  EXPECT_EQ(duration_seconds(scene, ""), 2);
  EXPECT_THROW(duration_seconds(scene, "no such"), UsageError);
  EXPECT_THROW(load("a.dae", kCollada, {"no such"}), UsageError);
}

TEST_F(MeshFormats, ColladaNodesShareAMeshButMayNotContainThemselves) {
  const std::string copy = "<instance_node url='#n'/>";
  const scene::Scene scene = load("a.dae", replaced(kCollada, "</node>", "</node><node>" + copy + "</node>"));
  EXPECT_EQ(mesh_nodes(scene).size(), 2U);
  EXPECT_EQ(scene.meshes.size(), 1U);
  EXPECT_TRUE(contains(refusal("a.dae", replaced(kCollada, "</node>", copy + "</node>")), "cycle"));
}

TEST_F(MeshFormats, AColladaSkinFollowsItsBoneAndLeavesOtherVerticesWithTheirNode) {
  std::string file =
      replaced(kCollada, "<library_animations>", R"(<library_controllers><controller id="c"><skin source="#g">
<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>
<source id="j"><Name_array id="ja" count="1">n</Name_array><technique_common><accessor source="#ja" count="1">
<param name="JOINT" type="name"/></accessor></technique_common></source>
<source id="b"><float_array id="ba" count="16">1 0 0 0 0 1 0 0 0 0 1 -3 0 0 0 1</float_array><technique_common>
<accessor source="#ba" count="1" stride="16"><param name="TRANSFORM" type="float4x4"/></accessor></technique_common></source>
<source id="h"><float_array id="ha" count="1">0.5</float_array><technique_common><accessor source="#ha" count="1">
<param name="WEIGHT" type="float"/></accessor></technique_common></source>
<joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
<vertex_weights count="3"><input semantic="JOINT" source="#j" offset="0"/><input semantic="WEIGHT" source="#h" offset="1"/>
<vcount>1 1 0</vcount><v>0 0 0 0</v></vertex_weights></skin></controller></library_controllers><library_animations>)");
  file =
      replaced(replaced(file, "<instance_geometry url=\"#g\"",
                        "</node><node id='body'><translate>7 0 0</translate><instance_controller url='#c'"),
               "</instance_geometry", "</instance_controller");
  const scene::Scene scene = load("a.dae", file);
  EXPECT_CLOSE(corner(scene, 0, 0, 1), 2, 0, 0);
  EXPECT_CLOSE(corner(scene, 0, 0, 1, {1}), 2, 1, 0);
  EXPECT_CLOSE(corner(scene, 0, 0, 2, {1}), 7, 0, -1);
  EXPECT_CLOSE(area_vector(load("a.dae", replaced(file, "bind_shape_matrix", "extra"))), 0, 1, 0);
}

TEST_F(MeshFormats, ABrokenColladaClipIsAWarning) {
  const scene::Scene scene = load("a.dae", replaced(kCollada, ">3 5<", ">3 inf<"));
  EXPECT_TRUE(contains(scene.models[{0}].warnings.at(0), "not finite"));
  EXPECT_CLOSE(corner(scene, 0, 0, 0, {1}), 0, 3, 0);
}

TEST_F(MeshFormats, FbxKeepsShapeAndColour) {
  Assimp::Importer importer;
  const aiScene* source =
      importer.ReadFile(folder_.write("a.dae", replaced(kCollada, "Z_UP", "Y_UP")).string(), 0);
  ASSERT_NE(source, nullptr);
  const std::string path = (folder_.path() / "a.fbx").string();
  ASSERT_EQ(Assimp::Exporter().Export(source, "fbx", path), AI_SUCCESS);
  const scene::Scene scene = io::load_scene(path);
  EXPECT_CLOSE(area_vector(scene), 0, 0, 1);
  EXPECT_CLOSE(corner(scene, 0, 0, 0), 0, 0, 3);
  EXPECT_CLOSE(scene.materials[{0}].material.base_color, 1, 0, 0);
}

TEST_F(MeshFormats, OtherFilesAreRefused) {
  EXPECT_TRUE(contains(refusal("a.txt", "text"), "not a model that Lucida reads"));
  for (const auto& [name, advice] : {std::pair{"a.USDZ", "USD is not read. Import it in Blender"},
                                     {"a.blend", "glTF"},
                                     {"a.step", "FreeCAD"},
                                     {"a.laz", "PLY"},
                                     {"a.7z", "Unpack"}})
    EXPECT_TRUE(contains(refusal(name, "data"), advice));
  for (const char* name : {"a.gltf", "a.obj", "a.ply", "a.stl", "a.fbx", "a.dae"}) {
    EXPECT_TRUE(contains(refusal(name, ""), "empty"));
    EXPECT_NE(refusal(name, "<html>Not Found</html>"), "no error") << name;
  }
}

TEST_F(MeshFormats, DamageGivesASoundSceneOrAnError) {
  const std::vector<std::pair<std::string, std::string>> samples = {
      {"a.ply", text_ply()},
      {"a.ply", binary_ply(true)},
      {"a.stl", kTextStl},
      {"a.stl", binary_stl()},
      {"a.obj",
       "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 1\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1 4/1/1\ng b\nf 1//1 2//1 "
       "3//1\n"}};
  std::mt19937 random(1);
  for (const auto& [name, sound] : samples) {
    for (int trial = 0; trial < 150; ++trial) {
      std::string file = sound;
      file[random() % file.size()] =
          trial % 2 == 0 ? static_cast<char>(random()) : sound[random() % sound.size()];
      expect_sound_or_refused(name, file);
    }
  }
}

}  // namespace
}  // namespace lucida::test
