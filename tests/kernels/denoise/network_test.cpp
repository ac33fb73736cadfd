#include "kernels/denoise/network.h"

#include <gmock/gmock.h>

#include "kernels/denoise/open_image_denoise.h"
#include "tests/kernels/denoise/shots.h"
#include "tests/support/devices.h"
#include "tests/support/random.h"

namespace lucida::kernels::unet {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(UNet);

const Weights& weights() {
  static const Weights read = read_weights(OidnLibrary().weights());
  return read;
}

/// Patches of random colour and slope under noisy light, with fireflies and a black stripe.
Shot patchwork(ivec2 size, float brightness = 1) {
  Shot shot{ImageF(size)};
  Random noise(1);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      Random patch(x / 13 + 100 * ((x / 5 + y) / 11));
      const vec3 albedo = x % 40 > 36 ? vec3(0) : glm::abs(patch.cube());
      const float light = patch.between(0.02F, 2) * noise.between(0, 2) * (noise.unit() < 0.002F ? 50 : 1);
      shot.aovs.push_back({.albedo = albedo, .normal = patch.direction()});
      shot.image.at(x, y) = {brightness * light * albedo, noise.unit()};
    }
  }
  return shot;
}

ImageF through(Network& network, const Device& device, const Shot& shot) {
  const Buffer<vec4> picture(device, shot.image.pixels.size());
  set_bytes(device, picture.view(), 0xff);
  return shot.through(device, [&](const FilmView& film) {
    network.run(film, film.pixels, picture.view());
    return picture.view();
  });
}

TEST_P(UNet, AgreesWithTheLibrary) {
  Network network(device, weights());
  OpenImageDenoise library{Device()};
  for (const Shot& shot :
       {patchwork({67, 35}), patchwork({16, 48}, 300), patchwork({1, 1}), patchwork({33, 2}, 1e-3F)}) {
    const ImageF expected = shot.through(Device(), [&](const FilmView& film) { return library.run(film); });
    const ImageF result = through(network, device, shot);
    EXPECT_LT(relative_rms(result, expected), 0.003) << shot.image.size.x;
    EXPECT_EQ(alpha_mse(result, shot.image), 0);
  }
}

TEST_P(UNet, GivesTheSamePictureInTiles) {
  const std::vector<ivec2> sizes =
      device.is_cuda() ? std::vector<ivec2>{{701, 555}} : std::vector<ivec2>{{270, 9}, {9, 270}};
  for (const ivec2 size : sizes) {
    const Shot shot = patchwork(size);
    Network whole(device, weights());
    Network tiled(device, weights(), 1);
    EXPECT_TRUE(through(whole, device, shot).pixels == through(tiled, device, shot).pixels);
    EXPECT_EQ(whole.tile_count(), 1);
    EXPECT_GT(tiled.tile_count(), 2);
  }
}

TEST_P(UNet, KeepsNonFiniteValuesOut) {
  Shot shot = patchwork({24, 20});
  shot.image.at(3, 3).x = shot.aovs[50].normal.y = shot.aovs[70].albedo.z = std::nanf("");
  shot.image.at(9, 9).y = shot.aovs[90].emitted.x = kInfinity;
  shot.image.at(20, 5).z = -7;
  Network network(device, weights());
  for (const vec4 pixel : through(network, device, shot).pixels)
    ASSERT_TRUE(is_finite(vec3(pixel)) && pixel == glm::abs(pixel));
}

TEST_P(UNet, DoesNotDependOnEarlierPictures) {
  const Shot bright = patchwork({24, 20}, 1000);
  Network network(device, weights());
  const ImageF alone = through(network, device, bright);
  through(network, device, patchwork({24, 20}));
  EXPECT_TRUE(through(network, device, bright).pixels == alone.pixels);
}

TEST_P(UNet, TakesNoMoreMemoryOnceItIsReserved) {
  Network network(device, weights());
  network.reserve({40, 30});
  const std::size_t reserved = allocated_bytes(device);
  for (const ivec2 size : {ivec2(20, 15), ivec2(40, 30)}) {
    through(network, device, patchwork(size));
    EXPECT_EQ(allocated_bytes(device), reserved);
  }
}

TEST(UNetOnTheGpu, TakesSmallerTilesWhenMemoryIsShort) {
  LUCIDA_SKIP_WITHOUT_GPU();
  const Device gpu = Device::open("cuda");
  Network network(gpu, weights(), SIZE_MAX);
  network.reserve({65536, 32768});  // 400 GB as one tile
  EXPECT_GT(network.tile_count(), 1);
}

TEST(UNetTiles, CoverThePictureWithinTheMemoryLimit) {
  Random random(5);
  for (int trial = 0; trial < 20; ++trial) {
    const ivec2 size(random.between(1, 5000), random.between(1, 3000));
    const auto limit = static_cast<std::size_t>(random.between(16e6, 400e6));
    const Tiling tiling = plan_tiles(size, weights().planes, limit);
    EXPECT_LE(tiling.scratch * sizeof(Channels), limit);
    std::size_t area = 0;
    for (const Tile& tile : tiling.tiles) area += tile.regions.back().area();
    EXPECT_EQ(area, pixel_count(size));
    const ivec2 probe(random.square() * vec2(size));
    EXPECT_EQ(std::ranges::count_if(tiling.tiles,
                                    [&](const Tile& tile) { return tile.regions.back().contains(probe); }),
              1);
  }
}

TEST(UNetWeights, RefuseADamagedArchive) {
  const std::span<const std::byte> good = OidnLibrary().weights();
  for (const std::size_t length : {std::size_t{0}, std::size_t{11}, good.size() / 2, good.size() - 1})
    EXPECT_THROW(read_weights(good.first(length)), Error) << length;
  // The magic number, the version, the table's offset, and its last entry's type and offset.
  for (const std::size_t at :
       {std::size_t{0}, std::size_t{2}, std::size_t{11}, good.size() - 9, good.size() - 1}) {
    std::vector<std::byte> damaged(good.begin(), good.end());
    damaged[at] ^= std::byte{0x80};
    EXPECT_THROW(read_weights(damaged), Error) << at;
  }
}

}  // namespace
}  // namespace lucida::kernels::unet
