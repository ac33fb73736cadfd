// Texture lookups at each precision, in UDIM atlases, and of directions under a transform.
#include <random>

#include "app/io/image/udim.h"
#include "app/io/prepare/mesh_ops.h"
#include "kernels/core/color.h"
#include "tests/kernels/integrator/stage.h"

namespace lucida::kernels {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Textures);

vec3 looked_up(const Device& device, const TextureImage& image, vec2 uv, Texture texture = {}) {
  Stage stage;
  texture.transform = {0, 0, 0, 0, uv.x, uv.y};
  Material material = lamp(1);
  material.set_map(kEmissionMap, stage.add_texture(image, texture));
  stage.add_sheet(0, 1, material);
  return stage.mean(device, 1);
}

TEST_P(Textures, DeepTexelsKeepTheirPrecision) {
  // Taller than the strips that are uploaded.
  Image16 deep({1, 512});
  deep.at(0, 511) = {3, 30001, 65534, 65535};
  const vec2 last(0.5F, 511.5F / 512);
  const vec3 stored = vec3(3, 30001, 65534) / 65535.0F;
  const vec3 decoded(srgb_to_linear(stored.x), srgb_to_linear(stored.y), srgb_to_linear(stored.z));
  EXPECT_LT(distance(looked_up(device, deep, last), stored), 2e-6);
  EXPECT_LT(distance(looked_up(device, deep, last, {.srgb = true}), decoded), 2e-5);
  EXPECT_LT(distance(looked_up(device, deep, {0.5F, 0}, {.srgb = true}), decoded / 2.0F), 2e-5);

  ImageF floats({2, 1});
  floats.at(0, 0) = {0.25F, -3, 40, 1};
  floats.at(1, 0) = {0.75F, 1, 0, 1};
  ImageHalf halves(floats.size);
  for (int x = 0; x < 2; ++x) set_texel(halves.at(x, 0), floats.at(x, 0));
  for (const TextureImage& image : {TextureImage(floats), TextureImage(halves)})
    EXPECT_LT(distance(looked_up(device, image, vec2(0.5F), {.srgb = true}), vec3(0.5F, 0.5F, 20)), 1e-4);
}

TEST_P(Textures, EachTileOfASetCoversItsSquare) {
  const auto tile = [](ivec2 place, u8 level) {
    Image8 image({1, 2}, {level, 0, 0, 255});
    image.at(0, 0).g = 255;
    return UdimTile{place, std::make_shared<const TextureImage>(image)};
  };
  const TextureImage atlas = io::join_tiles(std::array{tile({1, 0}, 51), tile({2, 1}, 102)}, kEmissionMap);
  const auto at = [&](float u, float v) { return looked_up(device, atlas, {u, 1 - v}); };
  EXPECT_LT(distance(at(1.0001F, 0.0001F), vec3(0.2F, 0, 0)), 1e-4);
  EXPECT_LT(distance(at(1.9999F, 0.9F), vec3(0.2F, 1, 0)), 1e-4);
  EXPECT_LT(distance(at(2.5F, 1.1F), vec3(0.4F, 0, 0)), 1e-4);
  for (const vec2 empty : {vec2(0.5F), vec2(2.5F, 0.5F), vec2(3.5F, 1.5F), vec2(1.5F, -7)})
    EXPECT_EQ(at(empty.x, empty.y), vec3(0));
}

TEST_P(Textures, DirectionsUnderATransformAreThoseOfTransformedUvs) {
  std::mt19937 random(7);
  const auto number = [&random] { return std::uniform_real_distribution(-2.0F, 2.0F)(random); };
  for (int trial = 0; trial < 18; ++trial) {
    const Map slot = std::array{kNormalMap, kClearcoatNormalMap, kAnisotropyMap}[trial % 3];
    glm::mat3x2 transform{number(), number(), number(), number(), 0, 0};
    if (trial < 6) transform = {trial < 3 ? -1 : 1, 0, 0, trial < 3 ? 1 : -1, 0, 0};
    const glm::mat3x2 own_uvs{number(), number(), number(), number(), 0, 0};
    const auto seen = [&](bool baked) {
      Stage stage;
      Mesh mesh = quad(vec3(0), {1, 0, 0}, {0, 1, 0});
      mesh.normals.assign(4, {0, 0, 1});
      mesh.uvs[0].clear();
      for (const vec3 p : mesh.positions) {
        const vec2 uv = own_uvs * p;
        mesh.uvs[0].push_back(baked ? transform * vec3(uv, 1) : uv);
      }
      io::generate_tangents(mesh, 0);
      Material material = slot == kAnisotropyMap ? metal(0.5F) : matte(0.1F);
      material.anisotropy = slot == kAnisotropyMap ? 1 : 0;
      material.clearcoat = slot == kClearcoatNormalMap ? 1 : 0;
      material.clearcoat_roughness = 0.5F;
      material.set_map(slot, stage.add_texture(Image8({1, 1}, {166, 153, 246, 255}),
                                               {.transform = baked ? glm::mat3x2(1) : transform}));
      stage.add(mesh, material);
      stage.add_light(sun_from({0.7F, 0.3F, 1}));
      return stage.mean(device, 4).x;
    };
    EXPECT_NEAR(seen(false) / seen(true), 1, 1e-3) << trial;
  }
}

}  // namespace
}  // namespace lucida::kernels
