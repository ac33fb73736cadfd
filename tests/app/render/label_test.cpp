// Labels, from their placing to their pixels.
#include <glm/ext/matrix_transform.hpp>
#include <gmock/gmock.h>

#include "app/io/builtin/parts.h"
#include "app/scene/label_edits.h"
#include "app/scene/label_projection.h"
#include "app/scene/pose_edits.h"
#include "tests/app/render/textured_scene.h"
#include "tests/support/random.h"
#include "tests/support/shapes.h"

namespace lucida::render {
namespace {

using test::kHost;
using test::quadrant_of;
using test::seen_at;

constexpr vec3 kFront{0, 0, 1};

Id<scene::Node> stick(scene::Scene& scene, Image8 picture, vec3 position, float width, vec3 normal = kFront) {
  const std::string path = std::to_string(scene.nodes.size());
  test::give_picture(scene, path, std::move(picture));
  return add_label(scene, scene::PosedScene(scene), {kHost, position, normal}, path, width, -kFront);
}

Image8 plain_picture(u8 level, u8 alpha = 255) { return Image8({16, 16}, {level, level, level, alpha}); }

/// Of radius 1 about Y, with long thin faces as CAD programs make them.
kernels::Mesh can() { return io::builtin::lathe(std::vector<vec2>{{0, -2}, {1, -2}, {1, 2}, {0, 2}}, 400); }

TEST(Label, StandsUprightAndUnmirroredHoweverItsObjectIsPlaced) {
  for (const glm::dvec3 scale : {glm::dvec3(1), glm::dvec3(-1, 1, 1), glm::dvec3(100, 0.1, -3)}) {
    const glm::dmat4 local = glm::scale(glm::rotate(glm::dmat4(1), 0.7, {0, 0, 1}), scale);
    const vec3 half = abs(2.0 / scale);
    scene::Scene scene = test::lone_mesh(test::cuboid(-half, half), test::matte(1), glm::dmat4x3(local));
    stick(scene, test::quadrants(), {0.1F, 0, 2}, 1);
    const auto at = [&scene](float x, float y) {
      return quadrant_of(seen_at(scene, {0.1F + x, y, 2}, kFront));
    };
    EXPECT_THAT((std::array{at(-0.47F, 0.47F), at(0.47F, 0.47F), at(-0.47F, -0.47F), at(0.47F, -0.47F),
                            at(0.53F, 0.2F), at(0.2F, -0.53F)}),
                testing::ElementsAre(0, 1, 2, 3, -1, -1))
        << scale.x;
  }
}

TEST(Label, FollowsItsObjectsPoseAndMorphTargets) {
  kernels::Mesh sheet = test::quad(vec3(0), {2, 0, 0}, {0, 2, 0});
  sheet.targets.push_back({.positions = std::vector<vec3>(sheet.positions.size(), {1, 0, 0.5F})});
  scene::Scene scene = test::lone_mesh(sheet, test::matte(1));
  const auto morph = [&scene](float weight) {
    std::get<scene::MeshInstance>(scene.nodes.edit(kHost).content).morph_weights = {weight};
  };
  morph(1);
  const Id<scene::Node> label = stick(scene, test::quadrants(), {1, 0, 0.5F}, 1);
  EXPECT_EQ(quadrant_of(seen_at(scene, {0.8F, 0.2F, 0.5F}, kFront)), 0);
  EXPECT_LT(distance(vec3(label_to_world(scene::PosedScene(scene), label)[3]), {1, 0, 0.5F}), 1e-5F);
  morph(0);
  set_pose(scene, scene::PosedScene(scene), kHost, {.move = {0, 3, 0}, .rotate = {0, 0, 90}});
  EXPECT_EQ(quadrant_of(seen_at(scene, {-0.2F, 3.2F, 0}, kFront)), 1);
}

TEST(Label, CastsNoShadowWhereItIsOpaqueOrTranslucent) {
  const kernels::Material paper{.base_color = vec3(1), .specular = 1, .roughness = scene::Label().roughness};
  scene::Scene bare = test::lone_mesh(test::quad(vec3(0), {1, 0, 0}, {0, 1, 0}), paper);
  bare.nodes.add({.content = test::sun_from(normalize(vec3(1, 0.3F, 1)))});
  const float expected = seen_at(bare, {0.25F, 0.25F, 0}, kFront, "none", 2).x;
  for (const u8 alpha : {255, 128, 40}) {
    scene::Scene scene = bare;
    stick(scene, plain_picture(255, alpha), vec3(0), 0.5F);
    // Across its corner. A label that stopped rays by chance would be 6% darker at half alpha.
    EXPECT_NEAR(seen_at(scene, {0.25F, 0.25F, 0}, kFront, "none", 2).x / expected, 1, 0.01) << int{alpha};
  }
}

TEST(Label, CoversTheShareThatItsAlphaSays) {
  for (const u8 alpha : {30, 128, 220}) {
    scene::Scene scene =
        test::lone_mesh(test::quad(vec3(0), {1, 0, 0}, {0, 1, 0}), {.base_color = vec3(1), .unlit = true});
    stick(scene, plain_picture(0, alpha), vec3(0), 1);
    EXPECT_NEAR(seen_at(scene, vec3(0), kFront, "none", 2).x, 1 - alpha / 255.0, 0.04);
  }
}

TEST(Label, NothingShowsThroughItNearOrFarFromTheOrigin) {
  for (const float away : {0.0F, 1000.0F}) {
    const vec3 centre(away, away, -away);
    scene::Scene scene = test::lone_mesh(can(), {.base_color = vec3(1), .unlit = true},
                                         glm::dmat4x3(glm::translate(glm::dmat4(1), glm::dvec3(centre))));
    stick(scene, test::quadrants(), centre + kFront, 2);
    stick(scene, plain_picture(0), centre + kFront, 2);
    for (const vec3 side : {kFront, normalize(vec3(1, 0.5F, 1))})
      EXPECT_LT(max_component(seen_at(scene, centre + kFront, side, "none", 6)), 1e-3F) << away;
  }
}

TEST(Label, StaysOffTheFarSideAndTheWallBehind) {
  kernels::Mesh walls = test::cuboid({-1, -1, -1e-3F}, {1, 1, 0});
  const kernels::Mesh behind = test::cuboid({-1, -1, -0.2F}, {1, 1, -0.1F});
  for (const uvec3 triangle : behind.triangles)
    walls.triangles.push_back(triangle + static_cast<u32>(walls.positions.size()));
  walls.positions.insert(walls.positions.end(), behind.positions.begin(), behind.positions.end());
  for (const bool inside_out : {false, true}) {
    const scene::LabelProjection projection(walls, vec3(1), {.width = 1.5F}, 1);
    EXPECT_EQ(projection.triangles().size(), 2U) << inside_out;
    for (const uvec3 t : projection.triangles()) EXPECT_EQ(walls.positions[t.x].z, 0);
    for (uvec3& t : walls.triangles) std::swap(t.x, t.y);
  }
}

TEST(Label, KeepsItsLengthsAroundACylinderAtAnyAngle) {
  const kernels::Mesh mesh = can();
  test::Random random(1);
  for (int trial = 0; trial < 8; ++trial) {
    const scene::Label label{
        .position = kFront, .width = random.between(1, 3.5F), .angle = random.between(-180, 180)};
    const scene::LabelProjection projection(mesh, vec3(1), label, 2);
    const float arc = random.between(-0.4F, 0.4F) * label.width;
    const vec3 on_paper = vec3(arc, 0.2F, 0) * label_axes(label) / label.width;
    const vec2 uv = projection.uv({std::sin(arc), 0.2F, std::cos(arc)});
    EXPECT_LT(distance(uv, 0.5F + vec2(on_paper.x, -2 * on_paper.y)), 0.01F)
        << label.width << " " << label.angle;
  }
}

TEST(Label, EditsGiveThePictureThatAFreshRendererGives) {
  scene::Scene scene = test::lone_mesh(test::globe(8), test::matte(0.5F));
  Settings settings = test::looking_down_z(30);
  settings.env.source = "1,1,1";
  settings.render.max_bounces = 1;
  Renderer renderer((Device()));
  renderer.configure(settings, {24, 24});
  std::vector<vec4> last;
  const auto check = [&](const char* step) {
    renderer.sync(scene, {});
    const std::vector<vec4> pixels = test::pixels_after(Device(), renderer, 2);
    const std::vector<vec4> fresh = test::fresh_pixels(Device(), scene, {}, settings, {24, 24}, 2);
    double off = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) off += distance(pixels[i], fresh[i]);
    EXPECT_LT(off, 0.5) << step;
    EXPECT_NE(std::exchange(last, pixels), pixels) << step;
  };
  check("bare");
  const Id<scene::Node> label = stick(scene, test::quadrants(), kFront, 1);
  check("label");
  move_label(scene, scene::PosedScene(scene), label, {kHost, {0.6F, 0, 0.8F}, {0.6F, 0, 0.8F}}, -kFront);
  check("slid");
  put_picture(scene, {&kHost, 1}, kernels::kBaseColorMap, "late");
  check("a picture that is missing");
  test::give_picture(scene, "late", test::quadrants());
  check("it has come");
  scene.nodes.erase(label);
  check("no label");
  remove_picture(scene, {&kHost, 1}, kernels::kBaseColorMap);
  check("no picture");
  EXPECT_TRUE(material_changes(scene, {0}).empty());
}

}  // namespace
}  // namespace lucida::render
