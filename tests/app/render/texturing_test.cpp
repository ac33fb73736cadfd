// Pictures and patterns on materials: how they are mapped, tiled and turned.
#include <glm/ext/matrix_transform.hpp>
#include <gmock/gmock.h>

#include "app/io/builtin/parts.h"
#include "app/render/box_projection.h"
#include "tests/app/render/textured_scene.h"
#include "tests/support/shapes.h"

namespace lucida::render {
namespace {

struct CubeSide {
  vec3 right;
  vec3 up;

  vec3 at(float x, float y) const { return x * right + y * up + normal(); }
  vec3 normal() const { return cross(right, up); }
};

/// The four walls stand upright, and the top and bottom are as if the front were tipped over.
constexpr std::array<CubeSide, 6> kCubeSides = {{{{1, 0, 0}, {0, 1, 0}},
                                                 {{0, 0, -1}, {0, 1, 0}},
                                                 {{-1, 0, 0}, {0, 1, 0}},
                                                 {{0, 0, 1}, {0, 1, 0}},
                                                 {{1, 0, 0}, {0, 0, -1}},
                                                 {{1, 0, 0}, {0, 0, 1}}}};

/// The cube from -1 to 1 with no UVs, which its file turns, stretches and mirrors into place.
scene::Scene bare_cube() {
  kernels::Mesh mesh = test::cuboid({-0.5F, -0.25F, -1}, {0.5F, 0.25F, 1});
  mesh.uvs[0].clear();
  const glm::dmat4 local = glm::scale(glm::dmat4(scene::rotation_matrix({-90, 0, 0})), {-2, 4, 1});
  return test::lone_mesh(mesh, test::matte(1), glm::dmat4x3(local));
}

scene::Scene uv_square() {
  return test::lone_mesh(test::quad({0, 0, 1}, {1, 0, 0}, {0, 1, 0}), test::matte(1));
}

TEST(Texturing, ABoxProjectionShowsThePictureWholeOnEverySide) {
  scene::Scene scene = bare_cube();
  test::give_picture(scene, "p", test::quadrants());
  put_picture(scene, {&test::kHost, 1}, kernels::kBaseColorMap, "p");
  for (const CubeSide& side : kCubeSides) {
    const auto at = [&](float x, float y) {
      return test::quadrant_of(test::seen_at(scene, side.at(x, y), side.normal()));
    };
    EXPECT_THAT((std::array{at(-0.9F, 0.9F), at(0.1F, 0.1F), at(-0.1F, -0.9F)}),
                testing::ElementsAre(0, 1, 2));
  }
}

TEST(Texturing, TilesTurnsAndShiftsAsItsFieldsSay) {
  const auto at = [](Changes changes, float x, float y) {
    scene::Scene scene = uv_square();
    test::give_picture(scene, "p", test::quadrants());
    changes["base_color_picture"] = std::string("p");
    set_material_changes(scene, {0}, changes);
    return test::quadrant_of(test::seen_at(scene, {x, y, 1}, {0, 0, 1}));
  };
  EXPECT_EQ(at({}, -0.25F, 0.25F), 0);
  EXPECT_EQ(at({{"tiling", 2.0}}, -0.25F, 0.25F), 3);
  EXPECT_EQ(at({{"tiling", 2.0}, {"texture_stretch", 2.0}}, -0.25F, 0.25F), 1);
  EXPECT_EQ(at({{"texture_rotation", 90.0}}, -0.25F, 0.25F), 1);
  EXPECT_EQ(at({{"texture_offset_u", 0.25}}, 0.25F, 0.25F), 0);
  EXPECT_EQ(at({{"texture_offset_v", 0.25}}, -0.25F, 0.25F), 2);
  EXPECT_EQ(at({{"base_color_texture", false}}, -0.25F, 0.25F), -1);
}

TEST(Texturing, ANormalMapTiltsTheWayThatItIsTurned) {
  const auto check = [](scene::Scene scene, const CubeSide& side, double degrees) {
    // Tilted by 0.3 to the right and 0.2 upwards.
    test::give_picture(scene, "n", Image8({4, 4}, {166, 153, 246, 255}));
    set_material_changes(scene, {0}, {{"normal_picture", std::string("n")}, {"texture_rotation", degrees}});
    const vec3 to_sun = normalize(side.at(0.8F, 0.3F));
    scene.nodes.add({.content = test::sun_from(to_sun)});
    const vec3 normal = scene::rotation_about(side.normal(), degrees) *
                        glm::dvec3(0.3F * side.right + 0.2F * side.up + 0.933F * side.normal());
    const float flat = std::get<scene::Light>(scene.nodes[{1}].content).intensity / kPi;
    EXPECT_NEAR(test::seen_at(scene, side.at(0, 0), side.normal(), "none").x / flat, dot(normal, to_sun),
                0.04)
        << degrees;
  };
  for (const double degrees : {0.0, 120.0, -90.0}) {
    check(uv_square(), kCubeSides[0], degrees);
    for (const CubeSide& side : kCubeSides) check(bare_cube(), side, degrees);
  }
}

TEST(Texturing, AGrainRunsAlongEachPieceOfAMesh) {
  // Three bars, each long another way, whose faces share no vertices.
  kernels::Mesh bars;
  for (int axis = 0; axis < 3; ++axis) {
    const vec3 corner(10.0F * static_cast<float>(axis));
    vec3 size(1);
    size[axis] = 5;
    const kernels::Mesh bar = test::cuboid(corner, corner + size);
    for (const uvec3 t : bar.triangles) {
      bars.triangles.push_back(uvec3(0, 1, 2) + static_cast<u32>(bars.positions.size()));
      bars.positions.insert(bars.positions.end(),
                            {bar.positions[t.x], bar.positions[t.y], bar.positions[t.z]});
    }
  }
  const kernels::Mesh mapped = box_projected(bars, {.grained = true});
  int long_edges = 0;
  for (const uvec3 t : mapped.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const u32 a = t[corner];
      const u32 b = t[(corner + 1) % 3];
      if (distance(mapped.positions[a], mapped.positions[b]) != 5) continue;
      ++long_edges;
      EXPECT_EQ(abs(mapped.uvs[0][a] - mapped.uvs[0][b]), vec2(5, 0));
    }
  }
  EXPECT_EQ(long_edges, 3 * 8);
}

TEST(Texturing, APatternRunsOnAroundARoundPieceAndItsTangentsFollow) {
  const std::vector<vec2> wall = {{1, 0}, {1, 1}};
  const kernels::Mesh drum =
      box_projected(io::builtin::smoothed(io::builtin::lathe(wall, 16)), {.tangents = true, .grained = true});
  const std::vector<vec2>& uvs = drum.uvs[0];
  for (std::size_t a = 0; a < uvs.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b)
      EXPECT_TRUE(drum.positions[a] != drum.positions[b] || distance(uvs[a], uvs[b]) < 1e-5F);
    EXPECT_GT(drum.tangents[a].w * cross(drum.normals[a], vec3(drum.tangents[a])).y, 0.99F);
  }
  for (const uvec3 t : drum.triangles)
    EXPECT_GT(
        dot(vec3(drum.tangents[t.x]), drum.positions[t.y] - drum.positions[t.x]) * (uvs[t.y].x - uvs[t.x].x),
        -1e-6F);
}

TEST(MaterialLibrary, EveryPatternMeetsItselfWithoutASeam) {
  constexpr int kPixels = 512;
  std::set<scene::Pattern> patterns;
  for (const scene::MaterialPreset& preset : scene::material_library()) patterns.insert(preset.pattern);
  patterns.erase(scene::Pattern::kNone);
  EXPECT_GT(patterns.size(), 10U);
  for (const scene::Pattern pattern : patterns) {
    const Image8 image = paint_pattern(pattern, kPixels).base_color;
    for (const bool across : {false, true}) {
      const auto step_before = [&](int line) {
        const auto green = [&](int a, int b) { return (across ? image.at(a, b) : image.at(b, a)).g; };
        int sum = 0;
        for (int i = 0; i < kPixels; ++i)
          sum += std::abs(green(line, i) - green((line + kPixels - 1) % kPixels, i));
        return sum;
      };
      int most = 0;
      for (int line = 1; line < 128; ++line) most = std::max(most, step_before(line));
      EXPECT_GT(most, 0);
      EXPECT_LT(step_before(0), 1.2 * most) << static_cast<int>(pattern);
    }
  }
}

TEST(MaterialLibrary, APresetLooksTheSameAtAnySize) {
  for (const char* name : {"pine", "ruby"}) {
    const auto seen = [name](float size) {
      scene::Scene scene = test::lone_mesh(test::cuboid(vec3(-size), vec3(size)), test::matte(1));
      apply_preset(scene, {&test::kHost, 1}, *scene::find_preset(name));
      return test::seen_at(scene, size * vec3(0.3F, 0.4F, 1), {0, 0, 1}, "1,1,1", 0.5 * size);
    };
    const vec3 large = seen(1);
    EXPECT_GT(large.x, 1.5F * large.z) << name;
    EXPECT_LT(distance(seen(1.0F / 64), large), 0.03F) << name;
  }
}

}  // namespace
}  // namespace lucida::render
