// Turntables, tours and animations: how many frames there are, what each shows and what its files are called.
#pragma once

#include <filesystem>
#include <optional>

#include "app/project/document.h"
#include "app/scene/node_edits.h"

namespace lucida::batch {

/// Of frames or samples, which count from 0: `begin` is in it and `end` is not.
struct Range {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  auto operator<=>(const Range&) const = default;
};

struct Sequence {
  /// What a turntable does with the studio's lights. The camera and the environment always stay put.
  enum class Lights { kStill, kTurn };

  static constexpr int kMaxFrames = 1'000'000;

  /// Unless it is 0, the scene makes one turn in so many frames, about the vertical through the camera's
  /// target.
  int turntable_frames = 0;
  /// Unless it is 0, the camera moves through the views in so many frames.
  int tour_frames = 0;
  /// The tour goes on from the last view to the first.
  bool tour_loops = false;
  /// Plays the animation that scene.animation names at scene.fps: once through, or over and over for as long
  /// as a turn or a tour lasts.
  bool animates = false;
  /// If unset, an export keeps them still for a video or under a look, and turns them otherwise.
  std::optional<Lights> lights;
  /// A tour's stops. Without a tour, each is exported in its turn; with none, the document's camera is.
  std::vector<project::NamedView> views;
  /// Only these frames; an end past the last frame stops there.
  std::optional<Range> range;

  bool still() const { return turntable_frames == 0 && tour_frames == 0 && !animates; }
  /// The views that are exported one by one.
  std::span<const project::NamedView> takes() const {
    return std::span(views).first(tour_frames > 0 ? 0 : views.size());
  }
};

/// Of the whole sequence. Throws a UsageError if the scene lacks the animation that it or `params` ask for.
int frame_count(const Sequence& sequence, const scene::Scene& scene, const Params& params);

/// Each frame of a sequence as a still.
class Frames {
 public:
  struct Frame {
    Params params;
    scene::Scene scene;
  };

  /// The document is loaded and has a size. `take` counts among the sequence's takes(), if it has any. It
  /// takes time in proportion to the scene.
  Frames(const Sequence& sequence, const project::Document& document, std::size_t take = 0);

  int count() const { return count_; }
  /// The document's, with its scene's defaults and the take's view.
  const Params& still() const { return still_; }
  /// It takes time in proportion to what moves.
  Frame at(int frame);

 private:
  double seconds_at(int frame) const;

  Sequence sequence_;
  scene::Scene scene_;
  int count_;
  /// The scene that gives the defaults, and the one that is shown.
  scene::PosedScene posed_;
  scene::PosedScene shown_;
  Params still_;
  /// With all that the frames have in common made the user's own.
  Params common_;
  bool follows_camera_ = false;
  /// Those that go round with the camera.
  scene::NodeList still_lights_;
};

/// The last run of # in the file's name becomes the number, padded with zeros: "a_###.png" gives "a_007.png".
/// Without one, "a.png" gives "a_0007.png".
std::filesystem::path frame_path(const std::filesystem::path& pattern, int frame);

}  // namespace lucida::batch
