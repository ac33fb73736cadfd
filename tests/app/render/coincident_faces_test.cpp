// Faces that a file puts exactly on one another show what a rasteriser would.
#include <random>

#include <glm/gtc/quaternion.hpp>

#include "app/io/reading/load.h"
#include "app/scene/posed_scene.h"
#include "kernels/core/format.h"
#include "tests/app/render/shoot.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"
#include "tests/support/gltf.h"

namespace lucida::render {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Coincident);

/// An OBJ of squares in one plane, which lies at random in the world.
class Sheets {
 public:
  explicit Sheets(u32 seed) {
    std::mt19937 random(seed);
    std::normal_distribution<double> normal;
    const auto any = [&] { return glm::dvec3{normal(random), normal(random), normal(random)}; };
    // Seed 0 keeps the axes.
    if (seed == 0) return;
    axes_ = mat3_cast(normalize(glm::dquat(normal(random), any()))) * std::pow(10.0, seed % 4);
    origin_ = axes_ * any();
  }

  /// A grid of n by n faces. Each starts at its corner `first`, which decides its diagonal.
  Sheets& square(const std::string& material, double half, int n, bool reversed = false, int first = 0) {
    text_ += "usemtl " + material + "\n";
    for (int cell = 0; cell < n * n; ++cell) {
      for (int i = 0; i < 4; ++i) {
        const int corner = (first + (reversed ? 4 - i : i)) % 4;
        const ivec2 at(cell % n + (corner == 1 || corner == 2 ? 1 : 0), cell / n + (corner >= 2 ? 1 : 0));
        const glm::dvec3 p = origin_ + axes_ * glm::dvec3(half * (2.0 * glm::dvec2(at) / double(n) - 1.0), 0);
        text_ += formatted("v {:.6f} {:.6f} {:.6f}\n", p.x, p.y, p.z);
      }
      text_ += "f -4 -3 -2 -1\n";
    }
    return *this;
  }

  scene::Scene scene() const {
    const TempFolder folder;
    folder.write("a.mtl",
                 "newmtl dark\nKd 0.2\nnewmtl light\nKd 0.8\nnewmtl film\nKd 0.8\nd 0.5\n"
                 "newmtl ink\nKd 0\nd 0.5\n");
    return io::load_scene(folder.write("a.obj", "mtllib a.mtl\n" + text_).string());
  }

  /// The middle of the plane under a white sky, from its front or with -1 from its back, and a little aside.
  float seen(const Device& device, double side) const {
    Settings settings = looking_down_z(2);
    settings.env.source = "1,1,1";
    settings.camera.eye = origin_ + axes_ * glm::dvec3(3, 2, 10 * side);
    settings.camera.target = origin_;
    return mean_red(fresh_pixels(device, scene(), {}, settings, {8, 8}, 64));
  }

 private:
  glm::dmat3 axes_{1};
  glm::dvec3 origin_{0};
  std::string text_;
};

TEST_P(Coincident, EachSideShowsItsOwnPaint) {
  for (u32 seed = 0; seed < 8; ++seed) {
    Sheets sheets(seed);
    sheets.square("dark", 1, 1 + static_cast<int>(seed % 3))
        .square("light", 1, 1 + static_cast<int>(seed / 4), true, static_cast<int>(seed % 2));
    EXPECT_NEAR(sheets.seen(device, 1), 0.2, 0.01) << seed;
    EXPECT_NEAR(sheets.seen(device, -1), 0.8, 0.02) << seed;
  }
}

TEST_P(Coincident, ADecalBlendsWithItsWallInEitherOrderAndDoesNotShadeIt) {
  for (u32 seed = 0; seed < 8; ++seed) {
    Sheets sheets(seed);
    const int cells = 1 + static_cast<int>(seed % 3);
    if (seed < 4) sheets.square("dark", 1, cells);
    sheets.square("film", 0.5, 4 - cells, false, 1);
    if (seed >= 4) sheets.square("dark", 1, cells);
    EXPECT_NEAR(sheets.seen(device, 1), 0.5, 0.02) << seed;
    EXPECT_NEAR(sheets.seen(device, -1), 0.2, 0.01) << seed;
  }
}

TEST_P(Coincident, LaterDecalsLieOnTop) {
  EXPECT_NEAR(Sheets(1).square("film", 0.5, 1).square("ink", 0.4, 2).square("dark", 1, 1).seen(device, 1),
              0.25, 0.02);
  EXPECT_NEAR(Sheets(1).square("ink", 0.4, 2).square("film", 0.5, 1).square("dark", 1, 1).seen(device, 1),
              0.45, 0.02);
}

TEST_P(Coincident, ADecalThatIsWoundTheOtherWayShowsOnBothSides) {
  Sheets sheets(2);
  sheets.square("film", 0.5, 1, true).square("dark", 1, 1);
  for (const double side : {1, -1}) EXPECT_NEAR(sheets.seen(device, side), 0.5, 0.02) << side;
}

TEST_P(Coincident, NodesThatShareAMeshAreParted) {
  Gltf g;
  g.floats("VEC3", {-1, -1, 0, 2, -1, 0, -1, 2, 0});
  const auto mesh = [](int material) {
    return formatted(R"({{"primitives":[{{"attributes":{{"POSITION":1}},"material":{}}}]}})", material);
  };
  const auto paint = [](double grey, const char* mode) {
    return formatted(R"({{"doubleSided":true,"alphaMode":"{}","extensions":{{"KHR_materials_unlit":{{}}}},
        "pbrMetallicRoughness":{{"baseColorFactor":[{},0,0,1]}}}})",
                     mode, grey);
  };
  g.set("meshes", "[" + mesh(0) + "," + mesh(1) + "," + mesh(2) + "]");
  g.set("materials",
        "[" + paint(0.75, "MASK") + "," + paint(0.25, "OPAQUE") + "," + paint(0.5, "OPAQUE") + "]");
  g.set("nodes", R"([{"mesh":0},{"mesh":1},{"mesh":2,"scale":[1,1,-1]}])")
      .set("scenes", R"([{"nodes":[0,1,2]}])");
  const TempFolder folder;
  const scene::Scene scene = io::load_scene(folder.write("a.glb", g.glb()).string());
  Settings settings = looking_down_z(2);
  EXPECT_NEAR(mean_red(fresh_pixels(device, scene, {}, settings, {4, 4}, 4)), 0.75, 1e-4);
  settings.camera.eye.z *= -1;
  EXPECT_NEAR(mean_red(fresh_pixels(device, scene, {}, settings, {4, 4}, 4)), 0.5, 1e-4);
}

TEST(CoincidentFaces, OthersStayWhereTheFilePutsThem) {
  const auto is_flat = [](const Sheets& sheets) {
    return scene::PosedScene(sheets.scene()).bounds().extent().z == 0;
  };
  EXPECT_TRUE(is_flat(Sheets(0).square("dark", 1, 1).square("dark", 1, 1, true)));
  // The underside of something that stands on a floor.
  EXPECT_TRUE(is_flat(Sheets(0).square("dark", 1, 1).square("light", 0.5, 1, true)));
  EXPECT_FALSE(is_flat(Sheets(0).square("dark", 1, 1).square("light", 1, 1, true)));
}

}  // namespace
}  // namespace lucida::render
