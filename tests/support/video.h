// Reads videos back through ffprobe and ffmpeg, as a player would.
#pragma once

#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "kernels/core/pixels.h"

#define LUCIDA_SKIP_WITHOUT_FFMPEG()                                                 \
  if (::lucida::test::printed_by("command -v ffmpeg && command -v ffprobe").empty()) \
  GTEST_SKIP() << "ffmpeg is not installed"

namespace lucida::test {

/// Nothing if the shell command fails.
inline std::string printed_by(const std::string& command) {
  std::FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor,cert-env33-c)
  std::string text;
  std::array<char, 1 << 16> piece{};
  while (std::feof(pipe) == 0 && std::ferror(pipe) == 0)
    text.append(piece.data(), std::fread(piece.data(), 1, piece.size(), pipe));
  return pclose(pipe) == 0 ? text : "";
}

/// The path has no single quote.
inline nlohmann::json video_stream(const std::filesystem::path& path) {
  return nlohmann::json::parse(
             printed_by("ffprobe -v error -count_frames -show_streams -of json '" + path.string() + "'"))
      .at("streams")
      .at(0);
}

/// In RGB by the matrix and the range that the file is tagged with.
inline std::vector<Image8> video_frames(const std::filesystem::path& path) {
  const nlohmann::json stream = video_stream(path);
  // ffmpeg's own VP9 decoder leaves out the alpha.
  const std::string bytes = printed_by(
      std::string("ffmpeg -v error ") + (path.extension() == ".webm" ? "-c:v libvpx-vp9" : "") + " -i '" +
      path.string() + "' -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgba -f rawvideo -");
  Image8 frame({stream.at("width").get<int>(), stream.at("height").get<int>()});
  const std::size_t size = frame.pixels.size() * sizeof(Rgba8);
  std::vector<Image8> frames;
  for (std::size_t at = 0; at + size <= bytes.size(); at += size) {
    std::memcpy(frame.pixels.data(), bytes.data() + at, size);
    frames.push_back(frame);
  }
  return frames;
}

}  // namespace lucida::test
