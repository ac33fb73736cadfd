// What goes into a finished picture's files, and the checks that come before the work.
#pragma once

#include "app/batch/compositing.h"
#include "app/batch/layers.h"
#include "app/batch/sample_record.h"
#include "kernels/core/pixels.h"

namespace lucida::batch {

/// Where a write to `path` lands: absolute, and past any links.
std::filesystem::path real_path(const std::filesystem::path& path);
bool is_exr(const std::filesystem::path& path);

/// Throws unless every one of `files` can be written, and none of them is among `inputs`.
void check_destinations(std::span<const std::filesystem::path> files,
                        std::span<const std::filesystem::path> inputs);
/// With those above it, unless it is there. An empty one is the working folder.
void make_folder(const std::filesystem::path& folder);

struct Capture {
  render::Picture picture;
  /// How PNG and JPEG show the picture.
  render::Settings::View view;
  /// The project_text() that PNG and EXR files in a folder carry.
  std::function<std::string(const std::filesystem::path& folder)> settings;
  /// For EXR files.
  Layers layers = Layers::kOff;
  std::optional<SampleRecord> record;
  /// May be null.
  std::shared_ptr<const Compositing> compositing;
};

/// As its files hold it, with no colour below zero.
vec3 mean_color(const Device& device, const render::Picture& picture);

/// Writes a picture that was rendered already, such as a screenshot, as .png or .jpg. A PNG carries the
/// document.
void save_capture(const std::filesystem::path& path, const Image8& picture, project::Document document);

}  // namespace lucida::batch
