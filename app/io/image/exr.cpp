#include "app/io/image/exr.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <thread>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>

#include "app/base/byte_reader.h"
#include "app/io/image/codecs.h"
#include "kernels/core/format.h"

namespace lucida::io {
namespace {

constexpr std::array kRgba = {"R", "G", "B", "A"};
/// The library unpacks every channel of a block of rows or a tile, wanted or not.
constexpr std::size_t kMaxChannels = 1024;
constexpr int kMaxTileSide = 4096;

/// Blocks of rows are packed and unpacked on the library's own pool, which is empty until asked for.
int threads() {
  static const int count = [] {
    Imf::setGlobalThreadCount(static_cast<int>(std::min(std::thread::hardware_concurrency(), 16U)));
    return Imf::globalThreadCount();
  }();
  return count;
}

Imf::FrameBuffer frame_buffer(std::span<const ExrChannel> channels, const Imath::Box2i& window) {
  Imf::FrameBuffer frame;
  for (const ExrChannel& channel : channels) {
    frame.insert(channel.name, Imf::Slice::Make(Imf::FLOAT, channel.first, window, channel.stride,
                                                channel.stride * (window.size().x + 1), 1, 1, 1.0));
  }
  return frame;
}

class Reader {
 public:
  explicit Reader(std::span<const u8> bytes) : bytes_(bytes), file_("EXR", context(), 0) {
    const Imf::Header& header = file_.header();
    if (header.hasType() && Imf::isDeepData(header.type())) throw Error("deep EXR files are not supported");
    summary_.size = checked_image_size(std::int64_t{window().max.x} - window().min.x + 1,
                                       std::int64_t{window().max.y} - window().min.y + 1);
    for (auto it = header.channels().begin(); it != header.channels().end(); ++it)
      summary_.channels.insert(it.name());
    if (summary_.channels.size() > kMaxChannels)
      throw Error(formatted("the EXR has more than {} channels", kMaxChannels));
    for (auto it = header.begin(); it != header.end(); ++it) {
      if (const auto* text = header.findTypedAttribute<Imf::StringAttribute>(it.name()))
        summary_.texts[it.name()] = text->value();
    }
  }

  const Imf::Header& header() const { return file_.header(); }
  const ExrHeader& summary() const { return summary_; }

  /// Compression leaves no bound on the pixels that a few bytes hold. Instead, every block must be there, and
  /// the rows at both ends must unpack, before the header's size is believed.
  void check_holds_its_pixels() {
    std::vector<float> row(summary_.size.x);
    const ExrChannel channel{*summary_.channels.begin(), row.data(), sizeof(float)};
    try {
      if (!file_.isComplete()) throw Error(kCutShort);
      for (const int y : {window().min.y, window().max.y})
        read({&channel, 1}, {{window().min.x, y}, {window().max.x, y}});
    } catch (const Iex::BaseExc&) {
      throw Error("the file is cut short or damaged");
    }
  }

  void read(std::span<const ExrChannel> channels) { read(channels, window()); }

 private:
  const Imath::Box2i& window() const { return file_.header().dataWindow(); }

  void read(std::span<const ExrChannel> channels, const Imath::Box2i& rows) {
    file_.setFrameBuffer(frame_buffer(channels, rows));
    file_.readPixels(rows.min.y, rows.max.y);
  }

  Imf::ContextInitializer context() {
    const auto size = [](exr_const_context_t, void* reader) -> std::int64_t {
      return std::ssize(static_cast<Reader*>(reader)->bytes_);
    };
    const auto copy = [](exr_const_context_t, void* reader, void* out, u64 count, u64 offset,
                         exr_stream_error_func_ptr_t) -> std::int64_t {
      std::span<const u8> part = static_cast<Reader*>(reader)->bytes_;
      part = part.subspan(std::min<u64>(offset, part.size()));
      part = part.first(std::min<u64>(count, part.size()));
      std::ranges::copy(part, static_cast<u8*>(out));
      return std::ssize(part);
    };
    // The default handler prints each error besides throwing it.
    const auto quiet = [](exr_const_context_t, exr_result_t, const char*) {};
    return Imf::ContextInitializer()
        .setCustomInputIO(this, copy, size, nullptr)
        .setErrorHandler(quiet)
        .setMaxTileSize(kMaxTileSide, kMaxTileSide);
  }

  std::span<const u8> bytes_;
  Imf::InputFile file_;
  ExrHeader summary_;
};

class BytesStream final : public Imf::OStream {
 public:
  explicit BytesStream(Bytes& bytes) : Imf::OStream("EXR"), bytes_(bytes) {}

  void write(const char* data, int count) override {
    bytes_.resize(std::max<std::size_t>(bytes_.size(), at_ + count));
    std::memcpy(bytes_.data() + at_, data, count);
    at_ += count;
  }
  u64 tellp() override { return at_; }
  void seekp(u64 at) override { at_ = at; }

 private:
  Bytes& bytes_;
  u64 at_ = 0;
};

// Brings wide-gamut files, such as ACEScg ones, to Rec. 709. White stays white.
void convert_primaries(const Imf::Chromaticities& from, ImageF& image) {
  const Imf::Chromaticities rec709;
  if (from == rec709) return;
  const Imath::M44f matrix = Imf::RGBtoXYZ(from, 1) * Imf::XYZtoRGB(rec709, 1);
  const Imath::V3f white = Imath::V3f(1) * matrix;
  for (vec4& pixel : image.pixels) {
    const Imath::V3f color = Imath::V3f(pixel.x, pixel.y, pixel.z) * matrix / white;
    pixel = {color.x, color.y, color.z, pixel.w};
  }
}

}  // namespace

std::vector<ExrChannel> color_channels(const ImageF& image, bool alpha) {
  std::vector<ExrChannel> channels;
  channels.reserve(kRgba.size());
  for (int c = 0; c < (alpha ? 4 : 3); ++c) channels.push_back({kRgba[c], &image.pixels[0][c], sizeof(vec4)});
  return channels;
}

ExrHeader decode_exr_header(std::span<const u8> bytes) {
  Reader reader(bytes);
  reader.check_holds_its_pixels();
  return reader.summary();
}

void decode_exr_channels(std::span<const u8> bytes, ivec2 size, std::span<const ExrChannel> channels) {
  Reader reader(bytes);
  if (reader.summary().size != size) throw Error("the picture has another size than expected");
  reader.read(channels);
}

ImageF decode_exr(std::span<const u8> bytes) {
  Reader reader(bytes);
  const std::set<std::string>& names = reader.summary().channels;
  const bool color = names.contains("R") && names.contains("G") && names.contains("B");
  if (!color && (!names.contains("Y") || names.contains("RY")))
    throw Error("the EXR has neither R, G and B channels nor Y alone");
  reader.check_holds_its_pixels();

  ImageF image(reader.summary().size);
  std::vector<ExrChannel> channels = color_channels(image, true);
  if (!color) channels.front().name = "Y";
  reader.read(channels);
  if (!color) {
    for (vec4& pixel : image.pixels) pixel.y = pixel.z = pixel.x;
  } else if (Imf::hasChromaticities(reader.header())) {
    convert_primaries(Imf::chromaticities(reader.header()), image);
  }
  return image;
}

Bytes encode_exr(ivec2 size, std::span<const ExrChannel> channels, const ExrTexts& texts) {
  Imf::Header header(size.x, size.y);
  Imf::addChromaticities(header, Imf::Chromaticities());
  for (const ExrChannel& channel : channels) header.channels().insert(channel.name, Imf::Channel(Imf::FLOAT));
  for (const auto& [name, text] : texts) {
    if (!text.empty()) header.insert(name, Imf::StringAttribute(text));
  }
  Bytes bytes;
  BytesStream stream(bytes);
  {
    // The file's destructor writes the table of row offsets.
    Imf::OutputFile file(stream, header, threads());
    file.setFrameBuffer(frame_buffer(channels, header.dataWindow()));
    file.writePixels(size.y);
  }
  return bytes;
}

}  // namespace lucida::io
