// 2D scenes as JSON text and files, and the scene that the light2d parameters name.
#pragma once

#include <array>
#include <filesystem>

#include "app/base/params.h"
#include "kernels/lab/light2d/scene.h"

namespace lucida::lab::light2d {

// The words for Form, Join and Kind, in their order.
constexpr std::array kFormNames = {"circle", "box", "polygon", "capsule"};
constexpr std::array kJoinNames = {"none", "union", "intersection", "difference"};
constexpr std::array kKindNames = {"emitter", "mirror", "glass"};

/// The values that a file and the editor accept.
struct Range {
  float min, max;
};
constexpr Range kPositionRange{-100, 100};
constexpr Range kSizeRange{0.001F, 100};
constexpr Range kAngleRange{-360, 360};
constexpr Range kSidesRange{3, 32};
constexpr Range kColorRange{0, 1};
constexpr Range kStrengthRange{0, 10000};
constexpr Range kSpreadRange{0.5F, 180};
constexpr Range kIorRange{1, 4};
constexpr Range kDispersionRange{0, 0.5F};

std::string to_json(const Scene& scene);
/// Throws an Error that names `source`, the shape and the field.
Scene from_json(std::string_view text, const std::string& source);

Scene load_scene(const std::filesystem::path& path);
/// Leaves an existing file as it was on failure.
void save_scene(const Scene& scene, const std::filesystem::path& path);

/// light2d.scene if it is set, else light2d.file, else light2d.preset.
Scene scene_of(const Params& params);

}  // namespace lucida::lab::light2d
