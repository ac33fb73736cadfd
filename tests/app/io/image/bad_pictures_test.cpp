// Files that are cut short or lie about their size, read under a cap on memory and time.
#include <bit>
#include <cstdio>
#include <fstream>
#include <limits>

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "app/io/image/codecs.h"
#include "app/io/image/exr.h"
#include "app/io/image/image_io.h"
#include "kernels/core/error.h"
#include "tests/support/files.h"
#include "tests/support/read_image.h"

namespace lucida::io {
namespace {

using namespace std::string_literals;

std::string text_of(const Bytes& bytes) { return std::string(as_text(bytes)); }

std::string little(u32 value, int bytes = 4) {
  return {reinterpret_cast<const char*>(&value), static_cast<std::size_t>(bytes)};
}

std::string big(u32 value, int bytes = 4) {
  const std::string text = little(value, bytes);
  return {text.rbegin(), text.rend()};
}

Image8 speckles() {
  Image8 image({24, 40});
  for (u32 i = 0; Rgba8& pixel : image.pixels) pixel = std::bit_cast<Rgba8>(++i * 2654435761U | 0xff000000U);
  return image;
}

std::string sound_exr() {
  const ImageF image({24, 40}, vec4(1));
  return text_of(encode_exr(image.size, color_channels(image, false), {{kSettingsKey, "{}"}}));
}

/// A small file of each format, with this size in its header.
std::vector<std::string> claiming(u32 width, u32 height) {
  std::string png = text_of(encode_png(speckles())).replace(16, 8, big(width) + big(height));
  png.replace(29, 4, big(crc32(0, as_bytes(png).data() + 12, 17)));
  std::string jpeg = text_of(encode_jpeg(speckles()));
  jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, big(height, 2) + big(width, 2));
  std::string exr = sound_exr();
  exr.replace(exr.find("dataWindow") + 29, 8, little(width - 1) + little(height - 1));
  std::string tiff = text_of(encode_tiff(speckles()));
  // The first two entries of the directory, which follows the pixels.
  const std::size_t directory = 8 + speckles().pixels.size() * sizeof(Rgba8);
  tiff.replace(directory + 10, 2, little(width, 2)).replace(directory + 22, 2, little(height, 2));
  const std::string padding(200, '\1');
  const auto tga = [&](char type) {
    return "\0\0"s + type + std::string(9, '\0') + little(width, 2) + little(height, 2) + "\x20\0"s + padding;
  };
  return {png,
          jpeg,
          exr,
          tiff,
          tga(2),
          tga(10),
          "BM" + little(0) + little(0) + little(54) + little(40) + little(width) + little(height) +
              "\1\0\x18\0"s + std::string(24, '\0') + padding,
          "#?RADIANCE\n\n-Y " + std::to_string(height) + " +X " + std::to_string(width) + "\n" + padding,
          "PF\n" + std::to_string(width) + " " + std::to_string(height) + "\n-1\n" + padding};
}

/// For a death test: prints why the file is refused, with 100 MB more to map and 10 s to do it in.
[[noreturn]] void refuse_under_caps(const std::string& file) {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * getpagesize() + 100'000'000;
  const rlimit memory{bytes, bytes};
  const rlimit seconds{10, 10};
  if (setrlimit(RLIMIT_AS, &memory) != 0 || setrlimit(RLIMIT_CPU, &seconds) != 0) _exit(2);
  try {
    decode_float_image(as_bytes(file), "sample");
  } catch (const Error& error) {
    std::fputs(error.what(), stderr);
    _exit(1);
  }
  _exit(0);
}

class BadPictureDeathTest : public testing::Test {
  // OpenEXR keeps threads, which a plain fork would leave behind.
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(BadPictureDeathTest, ASizeOverTheLimitsIsRefusedBeforeAllocating) {
  for (const ivec2 size : {ivec2(kMaxImageSide + 1, 40), ivec2(30000, 30000)}) {
    for (const std::string& file : claiming(size.x, size.y)) {
      // OpenEXR itself refuses a header with more rows than the file has room to list.
      const char* cause =
          file.starts_with(kExrSignature) && size.y > 40 ? "sample: " : "sample: .* over the limit";
      EXPECT_EXIT(refuse_under_caps(file), testing::ExitedWithCode(1), cause) << file.substr(0, 4);
    }
  }
}

TEST_F(BadPictureDeathTest, AHeaderThatClaimsMoreThanTheFileHoldsIsRefusedBeforeAllocating) {
  for (const ivec2 size : {ivec2(16000, 16000), ivec2(32000, 1000)}) {
    for (const std::string& file : claiming(size.x, size.y))
      EXPECT_EXIT(refuse_under_caps(file), testing::ExitedWithCode(1), "sample: .*(cut short|broken)")
          << file.substr(0, 4);
  }
}

TEST_F(BadPictureDeathTest, ASoundPictureThatDoesNotFitSaysSo) {
#ifdef LUCIDA_SANITIZED
  GTEST_SKIP() << "AddressSanitizer ends the process when an allocation fails";
#endif
  // The library's own buffers fail first in a progressive JPEG.
  std::string jpeg = claiming(8000, 3000)[1] + std::string(50'000, '\0');
  jpeg[jpeg.find("\xff\xc0") + 1] = '\xc2';
  EXPECT_EXIT(refuse_under_caps(jpeg), testing::ExitedWithCode(1), "sample: it does not fit in memory");
}

TEST(BadPicture, EveryCutIntoThePixelsIsAnError) {
  const std::string png = text_of(encode_png(speckles(), "{}"));
  const std::string jpeg = text_of(encode_jpeg(speckles()));
  // Each without the end marker, which holds no pixels.
  for (const std::string& sound :
       {png.substr(0, png.size() - 12), jpeg.substr(0, jpeg.size() - 2), sound_exr(),
        text_of(encode_tiff(speckles())).substr(0, 3900), text_of(encode_pfm(ImageF({4, 4})))}) {
    for (std::size_t size = 0; size < sound.size(); size += size < 400 ? 1 : 17)
      EXPECT_THROW(decode_float_image(as_bytes(sound).first(size), "a"), Error) << sound.substr(0, 4) << size;
  }
}

TEST(Settings, PngAndExrKeepThemAndOtherFilesHaveNone) {
  const test::TempFolder folder;
  const std::string settings = "{\"caf\xc3\xa9\":\n\"" + std::string(9'000'000, 'x') + "\"}";
  const auto kept = [&folder](const char* name, const auto& image, const std::string& text) {
    write_image(folder.path() / name, image, text);
    return read_settings(folder.path() / name);
  };
  EXPECT_TRUE(kept("a.png", speckles(), settings) == settings);
  EXPECT_EQ(test::read_image(folder.path() / "a.png").pixels, speckles().pixels);
  EXPECT_TRUE(kept("a.exr", ImageF({1, 1}), settings) == settings);
  EXPECT_FALSE(kept("a.png", speckles(), ""));
  EXPECT_FALSE(kept("a.exr", ImageF({1, 1}), ""));
  EXPECT_FALSE(kept("a.jpg", speckles(), "{}"));
}

TEST(Settings, DamagedOnesAndPipesAreErrors) {
  std::string png = text_of(encode_png(speckles(), "{\"seed\": 1}"));
  png[png.find("1}")] = '2';
  EXPECT_THROW(decode_settings(as_bytes(png), "a"), Error);
  const test::TempFolder folder;
  ASSERT_EQ(mkfifo((folder.path() / "pipe.png").c_str(), 0600), 0);
  EXPECT_THROW(read_settings(folder.path() / "pipe.png"), Error);
  EXPECT_THROW(read_environment("/dev/zero"), Error);
}

TEST(Environment, NonFiniteTexelsBecomeUsable) {
  const test::TempFolder folder;
  constexpr float kEndless = std::numeric_limits<float>::infinity();
  ImageF image({2, 1});
  image.pixels = {{std::numeric_limits<float>::quiet_NaN(), kEndless, -kEndless, 1}, {-1, 500, 2, 1}};
  write_image(folder.path() / "sky.exr", image);
  EXPECT_EQ(read_environment(folder.path() / "sky.exr").pixels,
            (std::vector<vec4>{{0, 500, 0, 1}, {0, 500, 2, 1}}));
}

}  // namespace
}  // namespace lucida::io
