#include "app/batch/video.h"

#include <algorithm>
#include <array>
#include <ranges>

#include <unistd.h>

#include "app/base/naming.h"
#include "kernels/core/format.h"

namespace lucida::batch {
namespace {

struct VideoFormat {
  std::string_view extension;
  std::string_view encoder;
  /// Separated by spaces.
  std::string_view options;
};

constexpr std::array<VideoFormat, 3> kVideoFormats = {{
    // The adaptive quantiser's third mode spends more on dark gradients, where banding shows first.
    {".mp4", "libx264", "-crf 16 -aq-mode 3 -movflags +faststart -f mp4"},
    {".webm", "libvpx-vp9", "-crf 18 -b:v 0 -row-mt 1 -cpu-used 4 -auto-alt-ref 0 -f webm"},
    {".gif", "gif", "-loop 0 -f gif"},
}};

/// Browsers show a GIF's frame for 0.1 s if it asks for less than 0.02 s.
constexpr double kFastestGif = 50;

/// Null if it names no video.
const VideoFormat* video_format(const std::filesystem::path& path) {
  const auto* found = std::ranges::find(kVideoFormats, extension_of(path), &VideoFormat::extension);
  return found != kVideoFormats.end() ? found : nullptr;
}

bool is_gif(const VideoSpec& spec) { return extension_of(spec.path) == ".gif"; }
bool is_mp4(const VideoSpec& spec) { return extension_of(spec.path) == ".mp4"; }

/// One palette for all frames keeps what stands still from shimmering. Error diffusion would make it shimmer
/// again, and an ordered dither speckles a pure white background.
std::string gif_options() {
  return "-filter_complex "
         "split[a][b];[a]palettegen[palette];[b][palette]paletteuse=dither=none";
}

/// Left alone, ffmpeg converts with the matrix of BT.601 whatever the tags say. Up to version 6 it takes the
/// tags from the options, and from 7 on from the frames.
std::string yuv_options(const VideoSpec& spec) {
  return formatted(
      "-vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format={},"
      "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
      "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1",
      spec.keeps_alpha() ? "yuva420p" : "yuv420p");
}

std::vector<std::string> encoding_arguments(const VideoSpec& spec) {
  const VideoFormat& format = *video_format(spec.path);
  const ivec2 size = spec.stored_size();
  const std::string line =
      formatted("-f rawvideo -pixel_format rgba -video_size {}x{} -framerate {} -i {} {} -c:v {} {} {}",
                size.x, size.y, spec.fps, Ffmpeg::kInput, is_gif(spec) ? gif_options() : yuv_options(spec),
                format.encoder, format.options, Ffmpeg::kOutput);
  std::vector<std::string> words;
  for (const auto word : std::views::split(line, ' ')) words.emplace_back(word.begin(), word.end());
  return words;
}

Image8 with_edges_repeated(const Image8& image, ivec2 size) {
  Image8 larger(size);
  for (int y = 0; y < size.y; ++y) {
    const Rgba8* row = &image.at(0, std::min(y, image.size.y - 1));
    std::copy_n(row, image.size.x, &larger.at(0, y));
    larger.at(size.x - 1, y) = row[image.size.x - 1];
  }
  return larger;
}

std::string cannot_write(const std::filesystem::path& path) { return "cannot write " + path.string(); }

}  // namespace

bool is_video(const std::filesystem::path& path) { return video_format(path) != nullptr; }

bool VideoSpec::keeps_alpha() const { return transparent && !is_mp4(*this); }

ivec2 VideoSpec::stored_size() const { return is_mp4(*this) ? size + size % 2 : size; }

void check_encoder(const std::filesystem::path& path) {
  naming(cannot_write(path), [encoder = video_format(path)->encoder] {
    std::string list;
    Ffmpeg ffmpeg({"-encoders"});
    ffmpeg.finish(Progress());
    ffmpeg.read_output([&list](std::span<const u8> piece) { list += as_text(piece); });
    if (list.find(formatted(" {} ", encoder)) == std::string::npos)
      throw Error(formatted(
          "this ffmpeg lacks the encoder {}. Install a fuller build, or choose another format", encoder));
  });
}

void check_video(const VideoSpec& spec) {
  if (!is_gif(spec)) return;
  if (spec.fps > kFastestGif) {
    throw UsageError(formatted("{}: a GIF plays at most {} frames a second, not {}", cannot_write(spec.path),
                               kFastestGif, spec.fps));
  }
  constexpr double kGib = 1 << 30;
  const double held = static_cast<double>(pixel_count(spec.size) * sizeof(Rgba8)) * spec.frames / kGib;
  const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) / kGib;
  if (held > memory / 2) {
    throw UsageError(
        formatted("{}: choosing a GIF's colours takes all its frames at once, and these need {:.1f} GiB of "
                  "memory. Make it smaller or shorter, or choose .mp4 or .webm",
                  cannot_write(spec.path), held));
  }
}

VideoFile::VideoFile(VideoSpec spec) : spec_(std::move(spec)) {
  naming(cannot_write(spec_.path), [this] { ffmpeg_.emplace(encoding_arguments(spec_)); });
}

void VideoFile::append(const Image8& frame) {
  const auto feed = [this](const Image8& image) {
    ffmpeg_->feed({reinterpret_cast<const u8*>(image.pixels.data()), image.pixels.size() * sizeof(Rgba8)});
  };
  const ivec2 size = spec_.stored_size();
  naming(cannot_write(spec_.path),
         [&] { frame.size == size ? feed(frame) : feed(with_edges_repeated(frame, size)); });
}

void VideoFile::finish(const Progress& progress) {
  naming(cannot_write(spec_.path), [&] { ffmpeg_->finish(progress); });
}

void VideoFile::copy_to(AtomicFile& file) const {
  ffmpeg_->read_output([&file](std::span<const u8> piece) { file.append(piece); });
  file.sync();
}

}  // namespace lucida::batch
