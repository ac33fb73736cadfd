// --background and --look, as files come out.
#include "kernels/core/bounds.h"
#include "tests/app/cli/program.h"
#include "tests/support/read_image.h"

namespace lucida::test {
namespace {

/// 1 by 1, and 4 along Z.
constexpr const char* kSpikeStl = R"(solid spike
facet normal 0 0 0
outer loop
vertex 0 0 0
vertex 1 0 0
vertex 0 0 4
endloop
endfacet
facet normal 0 0 0
outer loop
vertex 0 1 0
vertex 0 0 0
vertex 0 0 4
endloop
endfacet
endsolid spike
)";

class Backgrounds : public Program {
 protected:
  Backgrounds() { folder.write("square.obj", kSquareObj); }

  Image8 shot(const std::string& options) const {
    report("render square.obj --size 48x24 --spp 4 -o shot.png " + options);
    return read_image(folder.path() / "shot.png");
  }
};

TEST_F(Backgrounds, AColourComesOutExactlyWhateverTheView) {
  for (const char* view :
       {"", "--exposure -3 --tone-map agx --denoise fast", "--look product --tone-map aces",
        "--look daylight", "--look dark --set view.auto_exposure=on --set view.temperature=3000"}) {
    EXPECT_EQ(shot(std::string("--background 1,1,1 ") + view).at(0, 0), (Rgba8{255, 255, 255, 255})) << view;
    EXPECT_EQ(shot(std::string("--background '#1a80Fe' ") + view).at(47, 0), (Rgba8{26, 128, 254, 255}))
        << view;
  }
  EXPECT_EQ(shot("--background ' 0.5, 0.5, 0'").at(0, 0), (Rgba8{188, 188, 0, 255}));
  EXPECT_EQ(shot("--background 1,0,0").at(24, 12), shot("").at(24, 12));
  EXPECT_EQ(shot("--background 1,0,0 --transparent").at(0, 0).a, 0);
}

TEST_F(Backgrounds, AGradientRunsFromTheTopToTheBottom) {
  const Image8 image = shot("--background 1,0,0:0,0,1");
  EXPECT_GT(image.at(0, 0).r, 245);
  EXPECT_GT(image.at(0, 23).b, 245);
  for (int y = 1; y < 24; ++y) EXPECT_LT(image.at(0, y).r, image.at(0, y - 1).r);
}

TEST_F(Backgrounds, APictureFillsTheFrameByteForByte) {
  Image8 plate({48, 40});
  for (std::size_t i = 0; i < plate.pixels.size(); ++i)
    plate.pixels[i] = {static_cast<u8>(i), static_cast<u8>(7 * i), static_cast<u8>(i / 9), 255};
  io::write_image(folder.path() / "my plate.PNG", plate);
  const Image8 image = shot("--background 'my plate.PNG' --exposure 2");
  for (int y = 0; y < 24; ++y) {
    for (const int x : {0, 1, 2, 45, 46, 47}) EXPECT_EQ(image.at(x, y), plate.at(x, y + 8));
  }
  report("render shot.png -o again.png");
  EXPECT_EQ(read_image(folder.path() / "again.png").at(1, 5), image.at(1, 5));
}

TEST_F(Backgrounds, FloatFilesHoldItAndStillMerge) {
  const std::string render = "render square.obj --size 48x24 --look product --background 0.25,0.5,1 ";
  report(render + "--spp 8 -o whole.png -o whole.pfm");
  report(render + "--samples 0:4 -o a.exr");
  report(render + "--samples 4:8 -o b.exr");
  report("merge a.exr b.exr -o merged.png -o merged.exr");
  for (const char* file : {"whole.pfm", "a.exr", "merged.exr"})
    EXPECT_EQ(picture(file).at(0, 0), vec4(0.25F, 0.5F, 1, 1)) << file;
  const ImageF whole = picture("whole.png");
  const ImageF merged = picture("merged.png");
  for (std::size_t i = 0; i < whole.pixels.size(); ++i)
    EXPECT_LT(distance(whole.pixels[i], merged.pixels[i]), 0.02F);
}

TEST_F(Backgrounds, AWrongOneIsNamed) {
  expect_failure("render square.obj -o a.png --background 255,255,255", 2, "from 0 to 1");
  expect_failure("render square.obj -o a.png --background '#fff'", 2, "#RRGGBB");
  expect_failure("render square.obj -o a.png --background white", 2, "#RRGGBB");
  EXPECT_EQ(shot("--background Env").pixels, shot("").pixels);
  expect_failure("render square.obj -o a.png --background gone.jpg", 1, "gone.jpg");
  expect_failure("render square.obj -o a.png --look shiny", 2, "product");
}

TEST_F(Backgrounds, AnAnimatedFrameOpensWithItsLooksLight) {
  LUCIDA_SKIP_WITHOUT_DATA();
  const std::string fox = data_folder() / "gltf/Fox/glTF-Binary/Fox.glb";
  report("render '" + fox + "' --look daylight --animate --frames 1:2 --size 32x24 --spp 2 -o fox.png");
  report("render fox_0001.png -o again.png");
  const ImageF first = picture("fox_0001.png");
  const ImageF again = picture("again.png");
  float difference = 0;
  for (std::size_t i = 0; i < first.pixels.size(); ++i)
    difference += distance(first.pixels[i], again.pixels[i]);
  EXPECT_LT(difference / (32 * 24), 0.01F);
}

TEST_F(Backgrounds, OnlyALookStandsAnStlFileUp) {
  folder.write("spike.STL", kSpikeStl);
  const auto is_tall = [this](const std::string& source) {
    report("render " + source + " --transparent --set ground.mode=off --size 32x32 --spp 1 -o spike.png");
    const ImageF image = picture("spike.png");
    Bounds seen;
    for (int i = 0; i < 32 * 32; ++i) {
      if (image.pixels[i].w > 0) seen.grow(vec3(i % 32, i / 32, 0));
    }
    return seen.extent().y > 2 * seen.extent().x;
  };
  EXPECT_FALSE(is_tall("spike.STL"));
  EXPECT_TRUE(is_tall("spike.STL --look product"));
  EXPECT_FALSE(is_tall("spike.STL --look product --up y"));
  std::filesystem::rename(folder.path() / "spike.png", folder.path() / "lying.png");
  EXPECT_FALSE(is_tall("lying.png"));
}

}  // namespace
}  // namespace lucida::test
