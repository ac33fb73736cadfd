// How a model's textures are found, joined and converted.
#include <gmock/gmock.h>

#include "app/io/image/codecs.h"
#include "app/io/image/udim.h"
#include "app/io/reading/image_queue.h"
#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class TextureFiles : public SceneFiles {
 protected:
  scene::Scene with(const std::string& lines) const {
    folder_.write("m.mtl", "newmtl m\n" + lines + "\n");
    return load("m.obj",
                "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n");
  }
  void paint(const std::string& name, u8 level) const {
    folder_.write(name, png(Image8({1, 1}, {level, level, level, 255})));
  }
  static std::vector<std::string> warnings(const scene::Scene& scene) { return scene.models[{0}].warnings; }

  /// The first image's red, from 0 to 255, at a point whose V runs up.
  static int red_at(const scene::Scene& scene, float u = 0.5F, float v = 0.5F) {
    const TextureImage& image = scene.images[{0}];
    const vec2 at = image.to_atlas.value_or(glm::mat3x2(1)) * vec3(u, 1 - v, 1) * vec2(image.size());
    const ivec2 texel = clamp(ivec2(at), ivec2(0), image.size() - 1);
    return static_cast<int>(std::lround(255 * image.value(texel.x, texel.y).x));
  }
};

TEST_F(TextureFiles, AMovedOneIsFoundAnywhereUnderTheModel) {
  paint("source/maps/4K/Old Oak.PNG", 1);
  paint("a/wood/colour.png", 2);
  paint("stone/colour.png", 3);
  std::filesystem::create_directory_symlink(folder_.path(), folder_.path() / "a/loop");
  EXPECT_EQ(red_at(with(R"(map_Kd C:\Users\me\old oak.png)")), 1);
  EXPECT_EQ(red_at(with("map_Kd Old%20Oak.PNG")), 1);
  const scene::Scene told_apart = with(R"(map_Kd D:\Wood\colour.png)");
  EXPECT_EQ(red_at(told_apart), 2);
  EXPECT_THAT(warnings(told_apart), ElementsAre());
  const scene::Scene ambiguous = with("map_Kd colour.png");
  EXPECT_EQ(red_at(ambiguous), 3);
  EXPECT_THAT(warnings(ambiguous), ElementsAre(HasSubstr("2 folders")));
  EXPECT_THAT(warnings(with("map_Kd oak.png")), ElementsAre(HasSubstr("was not found")));
}

TEST_F(TextureFiles, CaseAndNormalFormDoNotMatterInAnyScript) {
  paint("ДУБ.png", 1);
  paint("far/away/\u30ab\u3099.png", 2);
  paint("far/U\u0308ber.1001.png", 3);
  for (const auto& [reference, level] :
       {std::pair("дуб.png", 1), {"\u30ac.png", 2}, {"\u00fcber.<UDIM>.png", 3}}) {
    const scene::Scene scene = with(std::string("map_Kd ") + reference);
    ASSERT_THAT(warnings(scene), ElementsAre()) << reference;
    EXPECT_EQ(red_at(scene), level);
  }
}

TEST_F(TextureFiles, EverySpellingOfASetFindsItsTiles) {
  for (const auto& [first, right, above] : {std::tuple("a.1001.png", "a.1002.png", "A.1011.PNG"),
                                            {"far/b_u1_v1.png", "far/b_u2_v1.png", "far/b_u1_v2.png"},
                                            {"c_u0_v0.png", "c_u1_v0.png", "c_u0_v1.png"}}) {
    paint(first, 10);
    paint(right, 20);
    paint(above, 30);
  }
  paint("a.2048.png", 99);
  for (const std::string name :
       {"a.<UDIM>.png", "a.<udim>.png", "a.%3CUDIM%3E.png", "a.%(UDIM)d.png", "a._MAPID_.png",
        R"(C:\x\b_<UVTILE>.png)", "b<tile>.png", "b_u<U>_v<V>.png", "c_u<u>_v<v>.png", "c_<uvtile>.png"}) {
    const scene::Scene scene = with("map_Kd " + name);
    EXPECT_THAT((std::array{red_at(scene), red_at(scene, 1.01F), red_at(scene, 0.99F, 1.99F),
                            red_at(scene, 1.5F, 1.5F), red_at(scene, -3, 0.5F)}),
                ElementsAre(10, 20, 30, 255, 255))
        << name;
    EXPECT_EQ(scene.models[{0}].files.size(), 5U);
  }
  EXPECT_THAT(warnings(with("map_Kd d.<UDIM>.png")), ElementsAre(HasSubstr("was not found")));
}

TEST_F(TextureFiles, TilesMayDifferAndABrokenOneIsLeftOut) {
  paint("a.1001.png", 10);
  folder_.write("a.1003.png", as_text(io::encode_tiff(Image16({300, 2}, {5141, 0, 0, 65535}))));
  folder_.write("a.1002.png", "no picture");
  const scene::Scene scene = with("map_Ke a.<UDIM>.png");
  EXPECT_THAT((std::array{red_at(scene), red_at(scene, 1.5F), red_at(scene, 2.5F)}), ElementsAre(10, 0, 20));
  EXPECT_EQ(scene.images[{0}].texel_bytes(), sizeof(Rgba16));
  EXPECT_THAT(warnings(scene), ElementsAre(HasSubstr("a.1002.png")));
}

TEST_F(TextureFiles, ImfchanChoosesTheChannelOfAMapOfOneNumber) {
  folder_.write("packed.png", png(Image8({1, 1}, {10, 100, 200, 50})));
  for (const auto& [letter, level] : {std::pair("r", 10), {"G", 100}, {"b", 200}, {"m", 50}, {"l", 88}}) {
    for (const auto& [key, channel] :
         {std::pair("map_Pr", 1), {"map_Pm", 2}, {"map_d", 0}, {"Ks 1\nmap_Ns", 3}}) {
      const scene::Scene scene = with(std::string(key) + " -imfchan " + letter + " -s 2 2 packed.png");
      EXPECT_EQ(std::lround(255 * scene.images[{0}].value(0, 0)[channel]), level) << key << letter;
    }
  }
  EXPECT_EQ(red_at(with("map_Kd -imfchan g packed.png")), 10);
  EXPECT_EQ(with("map_Pr -imfchan r packed.png\nmap_Pm -imfchan g packed.png").images.size(), 2U);
}

TEST_F(TextureFiles, ADeepHeightRampHasOneSlope) {
  Image16 steps({2048, 1});
  ImageF signed_heights(steps.size);
  for (int x = 0; x < 2048; ++x) {
    steps.at(x, 0) = {0, static_cast<u16>(32 * x), 0, 65535};
    signed_heights.at(x, 0) = {0, static_cast<float>(x) / 2048 - 0.5F, 0, 1};
  }
  for (const TextureImage& heights : {TextureImage(steps), TextureImage(signed_heights)}) {
    folder_.write("h.tif", as_text(io::encode_tiff(heights)));
    const scene::Scene scene = with("bump -imfchan g h.tif");
    for (int x = 1; x < 2047; ++x) ASSERT_NEAR(2 * scene.images[{0}].value(x, 0).x - 1, -0.005, 2e-5) << x;
  }
}

TEST_F(TextureFiles, AJpegWithoutItsEndIsUsedWithAWarning) {
  const Bytes jpeg = io::encode_jpeg(Image8({8, 8}, {90, 90, 90, 255}));
  folder_.write("a.jpg", as_text(jpeg).substr(0, jpeg.size() - 2));
  const scene::Scene scene = with("map_Kd a.jpg");
  EXPECT_EQ(red_at(scene), 90);
  EXPECT_THAT(warnings(scene), ElementsAre(HasSubstr("a.jpg: the JPEG has no end marker")));
}

TEST_F(TextureFiles, AGltfFindsTilesAndSaysHowToConvertKtx2) {
  paint("deep/down/a.1002.png", 20);
  const std::string model =
      R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "accessors": [{"componentType": 5126, "type": "VEC3", "count": 3}], "extensionsRequired": [],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}], "images": [{"uri": "a.%3CUDIM%3E.png"}]})";
  EXPECT_EQ(red_at(load("a.gltf", model), 1.5F), 20);
  const std::string ktx =
      replaced(model, R"({"source": 0})", R"({"extensions": {"KHR_texture_basisu": {"source": 0}}})");
  EXPECT_THAT(warnings(load("a.gltf", ktx)), testing::Contains(HasSubstr("gltf-transform ktxdecompress")));
  EXPECT_THAT(refusal("a.gltf", replaced(ktx, "[]", R"(["KHR_texture_basisu"])")),
              HasSubstr("KTX2 pictures are not read"));
}

TEST_F(TextureFiles, OneThatDoesNotFitInMemoryIsAnErrorAtEachStep) {
  const auto fetch = [] { return io::encode_png(Image8({1, 1})); };
  for (const io::ImageSource& source :
       {io::ImageSource{.name = "big", .fetch = []() -> Bytes { throw OutOfMemory("big: too large"); }},
        io::ImageSource{.name = "big", .fetch = fetch, .convert = [](const TextureImage&) -> TextureImage {
                          throw std::bad_alloc();
                        }}}) {
    io::Loading loading(folder_.path() / "m.obj", {});
    io::ImageQueue queue(loading);
    queue.request("big", source);
    io::Asset asset;
    EXPECT_THAT([&] { queue.decode_into(asset, nullptr); },
                testing::ThrowsMessage<OutOfMemory>(HasSubstr("big")));
  }
}

}  // namespace
}  // namespace lucida::test
