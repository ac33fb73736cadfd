// Each picture format against bytes laid out from its specification, or written by its own library.
#include <array>
#include <random>
#include <set>

#include <gmock/gmock.h>
#include <png.h>
#include <sys/stat.h>
#include <webp/encode.h>
#include <zlib.h>

#include "app/io/image/codecs.h"
#include "app/io/image/exr.h"
#include "app/io/image/image_io.h"
#include "app/io/image/png_pixels.h"
#include "kernels/core/error.h"
#include "tests/support/files.h"
#include "tests/support/read_image.h"

namespace lucida::io {
namespace {

using namespace std::string_literals;
using Pixels = std::vector<Rgba8>;

constexpr Rgba8 kRed{255, 0, 0, 255};
constexpr Rgba8 kBlue{0, 0, 255, 255};

Image8 decode(const std::string& bytes) { return to_eight_bits(decode_texture(as_bytes(bytes), "sample")); }

/// One row of two pixels, tagged as linear: a reader that applied gamma would change the values.
std::string png_row(int color_type, int depth, Bytes row, int interlace = PNG_INTERLACE_NONE) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp p, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(p))->append(as_text({data, size}));
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, 2, 1, depth, color_type, interlace, 0, 0);
  png_set_gAMA(png, info, 1);
  const png_color palette[] = {{10, 20, 30}, {40, 50, 60}};
  const png_byte alpha = 7;
  if (color_type == PNG_COLOR_TYPE_PALETTE) {
    png_set_PLTE(png, info, palette, 2);
    png_set_tRNS(png, info, &alpha, 1, nullptr);
  }
  png_bytep rows = row.data();
  png_set_rows(png, info, &rows);
  png_write_png(png, info, 0, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

Image8 gradient() {
  Image8 image({16, 8});
  for (int y = 0; y < 8; ++y) {
    for (int x = 0; x < 16; ++x) image.at(x, y) = {static_cast<u8>(16 * x), static_cast<u8>(32 * y), 99, 255};
  }
  return image;
}

std::string webp_of(const Image8& image) {
  u8* data = nullptr;
  const std::size_t size =
      WebPEncodeLosslessRGBA(&image.pixels[0].r, image.size.x, image.size.y, 4 * image.size.x, &data);
  std::string file(as_text({data, size}));
  WebPFree(data);
  return file;
}

/// 1 x 3, bottom row first: a run of two blue pixels, then one red.
std::string run_length_tga() {
  return "\0\0\x0a\0\0\0\0\0\0\0\0\0\1\0\3\0\x18\0"s + "\x81\xff\0\0"s + "\0\0\0\xff"s;
}

/// 1 x 2 at 24 bits, bottom row first, rows padded to four bytes.
std::string padded_bmp() {
  return "BM\x3e\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0\2\0\0\0\1\0\x18\0"s + std::string(24, '\0') +
         "\xff\0\0\0\0\0\xff\0"s;
}

/// 8 x 1: red is a run, green is literal, and the exponent makes the mantissa 128 a 1.
std::string run_length_hdr() {
  return "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08"s + "\x88\x80" +
         "\x08\0\x10\x20\x30\x40\x50\x60\x70"s + "\x88\0"s + "\x88\x81";
}

TEST(Png, EveryColourTypeKeepsItsStoredValues) {
  EXPECT_EQ(decode(png_row(PNG_COLOR_TYPE_GRAY, 1, {0x40})).pixels,
            (Pixels{{0, 0, 0, 255}, {255, 255, 255, 255}}));
  EXPECT_EQ(decode(png_row(PNG_COLOR_TYPE_GRAY_ALPHA, 8, {1, 2, 3, 4})).pixels,
            (Pixels{{1, 1, 1, 2}, {3, 3, 3, 4}}));
  EXPECT_EQ(decode(png_row(PNG_COLOR_TYPE_PALETTE, 4, {0x10})).pixels,
            (Pixels{{40, 50, 60, 255}, {10, 20, 30, 7}}));
  EXPECT_EQ(decode(png_row(PNG_COLOR_TYPE_RGB, 16, {128, 128, 0, 0, 255, 255, 64, 64, 1, 1, 2, 2})).pixels,
            (Pixels{{128, 0, 255, 255}, {64, 1, 2, 255}}));
  EXPECT_EQ(decode(png_row(PNG_COLOR_TYPE_RGBA, 8, {1, 2, 3, 4, 5, 6, 7, 8}, PNG_INTERLACE_ADAM7)).pixels,
            (Pixels{{1, 2, 3, 4}, {5, 6, 7, 8}}));
}

TEST(Png, IsWrittenWithoutLossAndTaggedSrgb) {
  const test::TempFolder folder;
  Image8 image = gradient();
  for (const u8 alpha : {255, 9}) {
    image.at(3, 2).a = alpha;
    write_image(folder.path() / "a b.PNG", image);
    EXPECT_EQ(test::read_image(folder.path() / "a b.PNG").pixels, image.pixels);
  }
  EXPECT_NE(as_text(read_file(folder.path() / "a b.PNG")).find("sRGB"), std::string::npos);
}

TEST(Png, StripsJoinIntoOneStreamThatLibpngAndZlibRead) {
  std::mt19937 random(3);
  std::set<u8> filters;
  for (const ivec2 size : {ivec2(1, 1), ivec2(301, 333), ivec2(32768, 3), ivec2(1, 32768)}) {
    for (const int channels : {3, 4}) {
      // Bands of specks, of stripes each way, of a rough slope and of tiles each suit another filter.
      Image8 image(size);
      for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
          const int noise = static_cast<int>(random() % 8);
          const std::array bands{noise == 0 ? 99 : 0, 37 * (y % 256) * (y % 256), 37 * (x % 256) * (x % 256),
                                 x + y + noise, x / 3 % 256 * (x / 3 % 256) * 7 + y / 2 * 9};
          const auto value = static_cast<u8>(bands[y / 8 % bands.size()]);
          image.at(x, y) = {value, static_cast<u8>(~value), value, channels == 3 ? u8{255} : value};
        }
      }
      EXPECT_TRUE(to_eight_bits(decode_png(encode_png(image))).pixels == image.pixels);

      Bytes stream;
      for (const Bytes& chunk : compress_png_pixels(image, channels))
        stream.insert(stream.end(), chunk.begin(), chunk.end());
      Bytes rows(pixel_count({size.x * channels + 1, size.y}));
      uLongf length = rows.size();
      EXPECT_EQ(uncompress(rows.data(), &length, stream.data(), stream.size()), Z_OK);
      for (std::size_t at = 0; at < rows.size(); at += size.x * channels + 1) filters.insert(rows[at]);
    }
  }
  EXPECT_EQ(filters, (std::set<u8>{0, 1, 2, 3, 4}));
}

TEST(Jpeg, ComesBackClose) {
  const test::TempFolder folder;
  const Image8 image = gradient();
  write_image(folder.path() / "a.jpeg", image);
  const Image8 back = test::read_image(folder.path() / "a.jpeg");
  ASSERT_EQ(back.size, image.size);
  for (std::size_t i = 0; i < back.pixels.size(); ++i) {
    EXPECT_NEAR(back.pixels[i].r, image.pixels[i].r, 6);
    EXPECT_NEAR(back.pixels[i].g, image.pixels[i].g, 6);
    EXPECT_EQ(back.pixels[i].a, 255);
  }
}

TEST(Webp, LosslessIsExact) { EXPECT_EQ(decode(webp_of(gradient())).pixels, gradient().pixels); }
TEST(Tga, RunsCrossRowsFromTheBottom) {
  EXPECT_EQ(decode(run_length_tga()).pixels, (Pixels{kRed, kBlue, kBlue}));
}
TEST(Bmp, PaddedRowsRunFromTheBottom) { EXPECT_EQ(decode(padded_bmp()).pixels, (Pixels{kRed, kBlue})); }

TEST(TextureFormats, DeclareTheirMemoryWithoutDecoding) {
  EXPECT_EQ(declared_bytes(encode_png(gradient())), 16U * 8 * 4);
  EXPECT_EQ(declared_bytes(as_bytes(png_row(PNG_COLOR_TYPE_GRAY, 16, Bytes(4)))), 2U * 8);
  EXPECT_EQ(declared_bytes(encode_jpeg(gradient())), 16U * 8 * 4);
  EXPECT_EQ(declared_bytes(as_bytes(webp_of(gradient()))), 16U * 8 * 4);
  EXPECT_EQ(declared_bytes(as_bytes(run_length_tga())), 3U * 4);
  EXPECT_EQ(declared_bytes(as_bytes(padded_bmp())), 2U * 4);
  EXPECT_EQ(declared_bytes(as_bytes(run_length_hdr())), 8U * 16);
  EXPECT_EQ(declared_bytes(encode_tiff(Image16({3, 5}))), 15U * 8);
  for (const char* other : {"", "BM", "\xff\xd8", "GIF89a", "v/1\x01"})
    EXPECT_EQ(declared_bytes(as_bytes(other)), 0U);
}

TEST(TextureFormats, OneThatIsNotReadIsNamedWithAWayToConvertIt) {
  for (const auto& [file, cause] : {std::pair("\xabKTX 20\xbb\r\n\x1a\n"s, "KTX2 .*ktx extract"),
                                    {"DDS |\0\0\0"s, "DDS .*magick"},
                                    {"\0\0\0\x1c"s + "ftypavif", "AVIF .*magick"},
                                    {"version https://git-lfs.github.com/spec/v1\n"s, "git lfs pull"}}) {
    const std::string& bytes = file;
    EXPECT_THAT([&] { decode(bytes); }, testing::ThrowsMessage<Error>(testing::ContainsRegex(cause)));
  }
}

TEST(Png, SixteenBitsAreKept) {
  const auto texels = [](int color_type, const Bytes& row) {
    return std::get<Image16>(decode_png(as_bytes(png_row(color_type, 16, row))).texels).pixels;
  };
  EXPECT_EQ(texels(PNG_COLOR_TYPE_GRAY, {1, 2, 0, 3}),
            (std::vector<Rgba16>{{258, 258, 258, 65535}, {3, 3, 3, 65535}}));
  EXPECT_EQ(texels(PNG_COLOR_TYPE_GRAY_ALPHA, {1, 2, 2, 1, 0, 3, 0, 4}),
            (std::vector<Rgba16>{{258, 258, 258, 513}, {3, 3, 3, 4}}));
}

TEST(Jpeg, WithoutItsEndMarkerItIsWholeButFlawed) {
  const std::string sound(as_text(encode_jpeg(gradient())));
  // The comment holds a marker, as a thumbnail does.
  const std::string cut = sound.substr(0, sound.size() - 2).insert(2, "\xff\xfe\0\4\xff\xd9"s);
  EXPECT_EQ(decode(cut).pixels, decode(sound).pixels);
  EXPECT_THAT(picture_flaw(as_bytes(cut)), testing::HasSubstr("end marker"));
  EXPECT_EQ(picture_flaw(as_bytes(sound + "trailing text")), "");
}

TEST(Hdr, ValuesAreDividedByEveryExposure) {
  const auto read = [](const std::string& lines) {
    return decode_float_image(as_bytes("#?RADIANCE\n" + lines + "\n-Y 1 +X 1\n\x80\x80\x80\x81"), "a")
        .at(0, 0);
  };
  EXPECT_EQ(read("EXPOSURE=2\nEXPOSURE= 4.0e+00\r\n"), vec4(vec3(0.125F), 1));
  EXPECT_EQ(read("COLORCORR=1 2 0.5\n"), vec4(1, 0.5, 2, 1));
  EXPECT_EQ(read("EXPOSURE=0\nEXPOSURE=x\n\tEXPOSURE=9\n# EXPOSURE=9\n"), vec4(1));
}

TEST(Hdr, TheOldCodingRepeatsAPixelByCountsOfSeveralBytes) {
  // 1, then 2 + 256 more, then a 2 and another.
  const std::string row = "\x80\x80\x80\x81\1\1\1\2\1\1\1\1\x80\x80\x80\x82\1\1\1\1";
  const ImageF image = decode_float_image(as_bytes("#?RADIANCE\n\n-Y 2 +X 261\n" + row + row), "a");
  for (int x = 0; x < 261; ++x) EXPECT_EQ(image.at(x, 1).y, x < 259 ? 1 : 2) << x;
  EXPECT_THROW(decode_float_image(as_bytes("#?RADIANCE\n\n-Y 1 +X 258\n" + row), "a"), Error);
}

TEST(Hdr, ReadsRunsAndPlainRows) {
  const test::TempFolder folder;
  const ImageF runs = read_float_image(folder.write("runs.hdr", run_length_hdr()));
  for (int x = 0; x < 8; ++x) EXPECT_EQ(runs.at(x, 0), vec4(1, x / 8.0, 0, 1));
  const ImageF plain =
      read_float_image(folder.write("plain.hdr", "#?RGBE\n\n+Y 2 +X 1\n\x80\x40\x20\x91\0\0\0\0"s));
  EXPECT_EQ(plain.pixels, (std::vector<vec4>{{0, 0, 0, 1}, {65536, 32768, 16384, 1}}));
}

TEST(Pfm, RowsRunFromTheBottomInEitherByteOrder) {
  const test::TempFolder folder;
  const ImageF grey = read_float_image(folder.write("big.pfm", "Pf\n1 2\n1.0\n\x3f\x80\0\0\x40\0\0\0"s));
  EXPECT_EQ(grey.pixels, (std::vector<vec4>{{2, 2, 2, 1}, {1, 1, 1, 1}}));
  const std::string one = "\0\0\x80\x3f"s;
  const std::string two = "\0\0\0\x40"s;
  EXPECT_EQ(as_text(encode_pfm(grey)), "PF\n1 2\n-1.0\n" + one + one + one + two + two + two);
}

TEST(FloatFormats, KeepEveryBit) {
  const test::TempFolder folder;
  ImageF image({3, 2}, {0, 0, 0, 1});
  image.at(2, 0) = {1e-20F, 1.0000001F, 3e30F, 1};
  for (const char* name : {"a.exr", "a.PFM"}) {
    write_image(folder.path() / name, image);
    EXPECT_EQ(read_float_image(folder.path() / name).pixels, image.pixels) << name;
  }
}

TEST(FloatFormats, AnEightBitPictureIsMadeLinear) {
  const test::TempFolder folder;
  write_image(folder.path() / "sky.png", Image8({1, 1}, {188, 0, 255, 255}));
  EXPECT_LT(distance(read_float_image(folder.path() / "sky.png").at(0, 0), vec4(0.5029, 0, 1, 1)), 1e-3);
}

TEST(Files, AFailedWriteLeavesTheOldFileAndNoOther) {
  const test::TempFolder folder;
  const std::filesystem::path path = folder.write("old.jpg", "old");
  EXPECT_THROW(write_image(path, Image8({70000, 1})), Error);
  EXPECT_THROW(write_image(folder.path() / "missing" / "a.png", gradient()), Error);
  EXPECT_THROW(write_image(folder.path() / "a.gif", gradient()), UsageError);
  EXPECT_EQ(as_text(read_file(path)), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, PipesFoldersAndAbsurdSizesAreRefused) {
  const test::TempFolder folder;
  const std::filesystem::path pipe = folder.path() / "pipe.png";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  EXPECT_THROW(test::read_image(pipe), Error);
  EXPECT_THROW(write_image(pipe, gradient()), Error);
  EXPECT_THROW(test::read_image(folder.path()), Error);
  EXPECT_THROW(read_float_image(folder.write("a.pfm", "PF\n2000000000 2000000000\n-1\n")), Error);
  EXPECT_THROW(read_float_image(folder.write("a.hdr", "#?RGBE\n\n-Y 16000 +X 16000\n")), Error);
}

TEST(Files, DamageGivesAPictureOrAnErrorThatNamesTheFile) {
  const test::TempFolder folder;
  const ImageF floats({4, 4}, vec4(1));
  std::mt19937 random(1);
  for (const std::string& sound :
       {std::string(as_text(encode_png(gradient()))), std::string(as_text(encode_jpeg(gradient()))),
        std::string(as_text(encode_exr(floats.size, color_channels(floats, false)))),
        std::string(as_text(encode_pfm(floats))), webp_of(gradient()), run_length_tga(), padded_bmp(),
        run_length_hdr(), std::string(as_text(encode_tiff(floats)))}) {
    for (int trial = 0; trial < 100; ++trial) {
      std::string damaged = sound;
      if (trial % 4 == 0) damaged.resize(1 + random() % sound.size());
      damaged[random() % damaged.size()] = static_cast<char>(random());
      try {
        const ImageF image = read_float_image(folder.write("damaged", damaged));
        EXPECT_EQ(image.pixels.size(), static_cast<std::size_t>(image.size.x) * image.size.y);
      } catch (const Error& error) {
        EXPECT_NE(std::string(error.what()).find("damaged: "), std::string::npos);
      }
    }
  }
}

}  // namespace
}  // namespace lucida::io
