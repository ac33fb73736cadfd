// OpenEXR, in 32-bit floats both ways.
#include <array>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include "app/image/codecs.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

constexpr std::array kChannels = {"R", "G", "B", "A"};

Imf::Slice slice(const ImageF& image, int channel, const Imath::Box2i& window) {
  return Imf::Slice::Make(Imf::FLOAT, &image.pixels[0][channel], window, sizeof(vec4),
                          sizeof(vec4) * image.size.x, 1, 1, 1.0);
}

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

ImageF decode_exr(std::span<const u8> bytes) {
  Imf::StdISStream stream;
  stream.str(std::string(as_text(bytes)));
  // The default handler prints each error besides throwing it.
  const auto quiet = [](exr_const_context_t, exr_result_t, const char*) {};
  Imf::InputFile file("EXR", Imf::ContextInitializer().setInputStream(&stream).setErrorHandler(quiet), 0);
  const Imf::Header& header = file.header();
  const Imath::Box2i window = header.dataWindow();
  ImageF image(checked_image_size(std::int64_t{window.max.x} - window.min.x + 1,
                                  std::int64_t{window.max.y} - window.min.y + 1));

  const auto has = [&header](const char* name) { return header.channels().findChannel(name) != nullptr; };
  const bool color = has("R") && has("G") && has("B");
  if (!color && (!has("Y") || has("RY"))) throw Error("the EXR has neither R, G and B channels nor Y alone");
  Imf::FrameBuffer frame;
  for (int c = 0; c < 4; ++c) frame.insert(c == 0 && !color ? "Y" : kChannels[c], slice(image, c, window));
  file.setFrameBuffer(frame);
  file.readPixels(window.min.y, window.max.y);

  if (!color) {
    for (vec4& pixel : image.pixels) pixel.y = pixel.z = pixel.x;
  } else if (Imf::hasChromaticities(header)) {
    convert_primaries(Imf::chromaticities(header), image);
  }
  return image;
}

Bytes encode_exr(const ImageF& image) {
  Imf::Header header(image.size.x, image.size.y);
  Imf::addChromaticities(header, Imf::Chromaticities());
  Imf::FrameBuffer frame;
  for (int c = 0; c < 3; ++c) {
    header.channels().insert(kChannels[c], Imf::Channel(Imf::FLOAT));
    frame.insert(kChannels[c], slice(image, c, header.dataWindow()));
  }
  Imf::StdOSStream stream;
  {
    // The file's destructor writes the table of row offsets.
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(frame);
    file.writePixels(image.size.y);
  }
  const std::string bytes = stream.str();
  return {bytes.begin(), bytes.end()};
}

}  // namespace lucida
