// Renders on a GPU whose memory is all but full. That would starve other programs and tests, so these run
// only with LUCIDA_FILL_GPU set.
#include <cstdlib>

#include <cuda_runtime_api.h>

#include "kernels/core/error.h"
#include "kernels/exec/properties.h"
#include "tests/app/render/shoot.h"
#include "tests/support/devices.h"

namespace lucida::render {
namespace {

class FullCard : public testing::Test {
 protected:
  static constexpr ivec2 kSize{1280, 720};
  static constexpr std::size_t kPiece = std::size_t{8} << 20;

  void SetUp() override {
    LUCIDA_SKIP_WITHOUT_GPU();
    if (std::getenv("LUCIDA_FILL_GPU") == nullptr) GTEST_SKIP() << "LUCIDA_FILL_GPU is not set";
    gpu = Device::cuda(0);
    room.add(test::globe(32), test::metal(0.3F));
    room.add_sheet(-1, 5, test::matte(0.7F));
    // This also has the driver load the kernels.
    Renderer renderer(gpu);
    renderer.sync(room.scene, {});
    renderer.configure(settings, kSize);
    expected = finished(renderer);
  }

  /// Always in the same batches, since the film is rounded after each.
  std::vector<vec4> finished(Renderer& renderer) const {
    renderer.advance(kInfinity, 1);
    return test::pixels_after(gpu, renderer, 16);
  }

  /// As another program would.
  void leave_free(std::size_t mebibytes) {
    for (const std::size_t piece : {128 * kPiece, kPiece}) {
      void* memory = nullptr;
      while (free_memory(gpu) >= (mebibytes << 20) + piece && cudaMalloc(&memory, piece) == cudaSuccess)
        taken.emplace_back(memory, cudaFree);
      cudaGetLastError();
    }
  }

  Device gpu;
  test::SceneBuilder room;
  Settings settings{.render = {.denoise = Denoise::kFast}, .env = {.source = "studio"}};
  std::vector<vec4> expected;
  std::vector<std::shared_ptr<void>> taken;
};

TEST_F(FullCard, ARenderGivesTheSamePictureOrFailsBeforeItsFirstSample) {
  int rendered = 0;
  int refused = 0;
  for (const std::size_t mebibytes : {600, 400, 330, 290, 260, 230, 200, 100}) {
    leave_free(mebibytes);
    Renderer renderer(gpu);
    try {
      renderer.sync(room.scene, {});
      renderer.configure(settings, kSize);
      renderer.advance(kInfinity, 1);
    } catch (const OutOfMemory&) {
      ++refused;
      continue;
    }
    EXPECT_TRUE(finished(renderer) == expected) << mebibytes << " MiB";
    ++rendered;
  }
  EXPECT_GE(rendered, 2);
  EXPECT_GE(refused, 1);
}

TEST_F(FullCard, ARenderFinishesThoughAnotherProgramTakesAllThatIsLeft) {
  Renderer renderer(gpu);
  renderer.sync(room.scene, {});
  renderer.configure(settings, kSize);
  renderer.advance(kInfinity, 1);
  leave_free(0);
  EXPECT_TRUE(finished(renderer) == expected);
}

TEST_F(FullCard, OneSceneReplacesAnotherThatLeavesItNoRoom) {
  // 256 MiB of texture each, in different slots.
  const auto painted = [this](u32 slot) {
    test::SceneBuilder builder = room;
    for (u32 i = 0; i < 2; ++i)
      builder.add_texture(Image8(ivec2(i == slot ? 8192 : 1), {255, 255, 255, 255}));
    return builder.scene;
  };
  Renderer renderer(gpu);
  renderer.sync(painted(1), {});
  renderer.configure(settings, kSize);
  leave_free(150);
  renderer.advance(kInfinity, 1);
  renderer.sync(painted(0), {});
  EXPECT_TRUE(finished(renderer) == expected);
}

}  // namespace
}  // namespace lucida::render
