// Turntables and animations: how many frames there are, what each shows and what its files are called.
#pragma once

#include <filesystem>
#include <optional>

#include "app/project/document.h"
#include "app/scene/posed_scene.h"

namespace lucida::batch {

/// Of frames or samples, which count from 0: `begin` is in it and `end` is not.
struct Range {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  auto operator<=>(const Range&) const = default;
};

struct Sequence {
  enum class Kind {
    kStill,
    /// The scene makes one turn about the vertical through the camera's target, under an environment that
    /// stays put.
    kTurntable,
    /// The animation that scene.animation names, once through at scene.fps.
    kAnimation
  };

  static constexpr int kMaxFrames = 1'000'000;

  Kind kind = Kind::kStill;
  int turntable_frames = 120;
  /// Only these frames; an end past the last frame stops there.
  std::optional<Range> range;
};

/// Of the whole sequence. Throws a UsageError if the scene lacks the animation that it or `params` ask for.
int frame_count(const Sequence& sequence, const scene::Scene& scene, const Params& params);

/// The parameters that give each frame of a sequence as a still.
class FrameParams {
 public:
  /// The document is loaded and has a size. It takes time in proportion to the scene.
  FrameParams(const Sequence& sequence, const project::Document& document);

  /// The document's, with its scene's defaults.
  const Params& still() const { return still_; }
  /// It takes time in proportion to what moves.
  Params at(int frame);

 private:
  Sequence sequence_;
  scene::PosedScene posed_;
  Params still_;
  /// With all that the frames have in common made the user's own.
  Params common_;
  bool follows_camera_ = false;
};

/// The last run of # in the file's name becomes the number, padded with zeros: "a_###.png" gives "a_007.png".
/// Without one, "a.png" gives "a_0007.png".
std::filesystem::path frame_path(const std::filesystem::path& pattern, int frame);

}  // namespace lucida::batch
