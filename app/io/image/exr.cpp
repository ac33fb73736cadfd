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

ivec2 size_of(const Imath::Box2i& window) {
  return checked_image_size(std::int64_t{window.max.x} - window.min.x + 1,
                            std::int64_t{window.max.y} - window.min.y + 1);
}

/// For red, green, blue and alpha. A grey picture has neither green nor blue.
using ChannelNames = std::array<std::string, 4>;

class Reader {
 public:
  explicit Reader(std::span<const u8> bytes) : bytes_(bytes), file_("EXR", context(), 0) {
    const Imf::Header& header = file_.header();
    if (header.hasType() && Imf::isDeepData(header.type()))
      throw Error("deep EXR files are not read: flatten it with `oiiotool --flatten`");
    summary_.size = size_of(window());
    for (auto it = header.channels().begin(); it != header.channels().end(); ++it)
      summary_.channels.insert(it.name());
    if (summary_.channels.size() > kMaxChannels)
      throw Error(formatted("the EXR has more than {} channels", kMaxChannels));
    summary_.cube_map = Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE;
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

  /// The data window, with the named channels in R, G, B and A, and 1 where a name is empty.
  template <class Texel>
  Image<Texel> read_texels(const ChannelNames& names) {
    Image<Texel> image(summary_.size);
    const Imf::PixelType type = std::is_same_v<Texel, vec4> ? Imf::FLOAT : Imf::HALF;
    Imf::FrameBuffer frame;
    for (std::size_t c = 0; c < names.size(); ++c) {
      // The library fills in a channel that the file lacks.
      frame.insert(names[c].empty() ? formatted("lucida.unused.{}", c) : names[c],
                   Imf::Slice::Make(type, reinterpret_cast<u8*>(image.pixels.data()) + c * sizeof(Texel) / 4,
                                    window(), sizeof(Texel), sizeof(Texel) * image.size.x, 1, 1, 1.0));
    }
    file_.setFrameBuffer(frame);
    file_.readPixels(window().min.y, window().max.y);
    return image;
  }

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

/// R, G and B or Y, outside any layer or else in the first that has them; failing that, a lone channel.
ChannelNames picture_channels(const std::set<std::string>& names) {
  std::set<std::string> layers = {""};
  for (const std::string& name : names) layers.insert(name.substr(0, name.rfind('.') + 1));
  for (const std::string& layer : layers) {
    const auto has = [&](const char* name) { return names.contains(layer + name); };
    const std::string alpha = has("A") ? layer + "A" : "";
    if (has("R") && has("G") && has("B")) return {layer + "R", layer + "G", layer + "B", alpha};
    if (has("Y") && !has("RY") && !has("X")) return {layer + "Y", "", "", alpha};
  }
  if (names.size() == 1) return {*names.begin()};
  throw Error("the EXR has neither R, G and B channels nor a grey one: save it as RGB");
}

bool holds_halves(const Imf::Header& header, const ChannelNames& names) {
  return std::ranges::all_of(names, [&header](const std::string& name) {
    return name.empty() || header.channels()[name].type == Imf::HALF;
  });
}

template <class Texel>
Image<Texel> in_display_window(Image<Texel> data, const Imf::Header& header) {
  const Imath::Box2i& held = header.dataWindow();
  const Imath::Box2i& shown = header.displayWindow();
  if (held == shown) return data;
  if (!held.intersects(shown)) throw Error("the EXR's pixels all lie outside its display window");
  Image<Texel> image(size_of(shown));
  const int left = std::max(held.min.x, shown.min.x);
  for (int y = std::max(held.min.y, shown.min.y); y <= std::min(held.max.y, shown.max.y); ++y) {
    std::copy_n(&data.at(left - held.min.x, y - held.min.y), std::min(held.max.x, shown.max.x) - left + 1,
                &image.at(left - shown.min.x, y - shown.min.y));
  }
  return image;
}

template <class Texel>
Image<Texel> read_picture(Reader& reader, const ChannelNames& names) {
  reader.check_holds_its_pixels();
  Image<Texel> image = reader.read_texels<Texel>(names);
  if (names[1].empty()) {
    for (Texel& texel : image.pixels) texel.g = texel.b = texel.r;
  }
  return in_display_window(std::move(image), reader.header());
}

/// Brings wide-gamut files, such as ACEScg ones, to Rec. 709. Their white is adapted by Bradford's method.
void convert_primaries(const Imf::Header& header, TextureImage& image) {
  const Imf::Chromaticities rec709;
  const Imf::Chromaticities from = Imf::hasChromaticities(header) ? Imf::chromaticities(header) : rec709;
  const Imath::V2f white = Imf::hasAdoptedNeutral(header) ? Imf::adoptedNeutral(header) : from.white;
  if (from == rec709 && white == rec709.white) return;

  // Imath's matrices multiply row vectors.
  const Imath::M44f to_cones(0.8951F, -0.7502F, 0.0389F, 0, 0.2664F, 1.7135F, -0.0685F, 0, -0.1614F, 0.0367F,
                             1.0296F, 0, 0, 0, 0, 1);
  const auto cones = [&to_cones](const Imath::V2f& xy) {
    return Imath::V3f(xy.x, xy.y, 1 - xy.x - xy.y) / xy.y * to_cones;
  };
  const Imath::M44f adaptation =
      to_cones * Imath::M44f().setScale(cones(rec709.white) / cones(white)) * to_cones.inverse();
  const Imath::M44f matrix = Imf::RGBtoXYZ(from, 1) * adaptation * Imf::XYZtoRGB(rec709, 1);
  image.change_values([&matrix](vec4 value) {
    // An infinite sun would cancel itself out.
    if (!is_finite(vec3(value))) return value;
    Imath::V3f color;
    matrix.multDirMatrix(Imath::V3f(value.x, value.y, value.z), color);
    return vec4(color.x, color.y, color.z, value.w);
  });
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

PictureHeader exr_header(std::span<const u8> bytes) {
  const Reader reader(bytes);
  return {size_of(reader.header().displayWindow()),
          holds_halves(reader.header(), picture_channels(reader.summary().channels)) ? sizeof(RgbaHalf)
                                                                                     : sizeof(vec4)};
}

ImageF decode_exr(std::span<const u8> bytes) {
  Reader reader(bytes);
  TextureImage image = read_picture<vec4>(reader, picture_channels(reader.summary().channels));
  convert_primaries(reader.header(), image);
  return std::get<ImageF>(std::move(image.texels));
}

TextureImage decode_exr_texture(std::span<const u8> bytes, TextureUse use) {
  Reader reader(bytes);
  const ChannelNames names = picture_channels(reader.summary().channels);
  TextureImage image = holds_halves(reader.header(), names)
                           ? TextureImage(read_picture<RgbaHalf>(reader, names))
                           : TextureImage(read_picture<vec4>(reader, names));
  if (use == TextureUse::kData) return image;
  convert_primaries(reader.header(), image);
  if (!names[3].empty()) unpremultiply(image);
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
