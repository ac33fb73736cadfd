// Renders a document to files: the one path that `lucida render` and the viewer share.
#pragma once

#include <atomic>
#include <functional>

#include "app/batch/sequence.h"

namespace lucida::batch {

/// For a document that has no size.
constexpr ivec2 kDefaultExportSize{1280, 720};

struct ExportStatus {
  enum class Stage { kLoading, kRendering, kFinishing, kEncoding };

  Stage stage = Stage::kLoading;
  /// Counted among the frames of this export, from 0.
  int frame = 0;
  int frames = 1;
  int samples = 0;
  /// Likewise among the views that are exported one by one, each of which has those frames.
  int view = 0;
  int views = 1;
};

struct ExportJob {
  /// Its models are read once, unless it is loaded already.
  project::Document document;
  /// .png, .jpg, .exr or .pfm, which for a sequence are patterns: see frame_path(). Or .mp4, .webm or .gif.
  /// Each of several views needs files of its own: see fill_placeholders().
  std::vector<std::filesystem::path> outputs;
  Sequence sequence;
  /// Files that no output may replace, besides those that the document refers to.
  std::vector<std::filesystem::path> inputs;

  /// Unless it is empty, what {name} and {path} in the outputs stand for.
  std::string model;
  /// The outputs' folders are created, once the document has loaded.
  bool make_folders = false;
  /// A frame whose files are all there is not rendered, unless a video needs it.
  bool skip_existing = false;

  /// The samples are a part for merge_parts(), which is then what denoises them.
  bool part = false;
  /// If set, the export resumes from this file, and saves to it this often and when it stops.
  std::filesystem::path checkpoint;
  double checkpoint_seconds = 60;

  /// Once this is true, the sample in progress is the last, and the picture or video so far is written.
  const std::atomic<bool>* finish_early = nullptr;
  /// Both are called on the exporting thread, if set.
  std::function<void(const ExportStatus&)> on_status;
  std::function<void(const std::string&)> on_warning;

  /// What the demo of picture kernels draws.
  std::shared_ptr<lab::live::PictureKernel> kernel;
};

/// Of a sequence, the times and the counts of rays and dropped samples are totals, and the rest is of the
/// last frame.
struct ExportResult {
  std::string demo;
  /// Of the opened model; empty for a lab demo, or if it was deleted.
  std::string source;
  /// Those that are visible.
  u64 triangles = 0;
  /// Of the picture, which a demo may choose for itself.
  ivec2 size{0};
  render::Stats stats;
  double load_ms = 0;
  /// Linear RGB.
  vec3 mean{0};
  /// Of all the views.
  int frames = 0;
  int views = 0;
  /// How many samples came from the checkpoint.
  int resumed_samples = 0;
  bool finished_early = false;
  /// Each frame's files in turn, and apart from them the videos.
  std::vector<std::filesystem::path> outputs;
  std::vector<std::filesystem::path> videos;
  std::vector<std::string> warnings;
};

/// Blocks until the files are written; any thread may call it. A frame ends at render.spp, at render.seconds
/// or once it has converged. Every output is checked before rendering starts. Throws Cancelled if `progress`
/// is cancelled, and an Error for a failure: the pictures of frames that were finished stay, and no other
/// output changes.
ExportResult export_document(const Device& device, const ExportJob& job, Progress& progress);

}  // namespace lucida::batch
