// The dialog that renders the document to files: its form, and then its progress.
#pragma once

#include <future>
#include <mutex>

#include "app/batch/export.h"
#include "app/viewer/files/file_actions.h"

namespace lucida::viewer {

class ExportDialog {
 public:
  ExportDialog(Session& session, FileActions& files, std::function<void(std::string)> announce);
  ExportDialog(const ExportDialog&) = delete;
  ExportDialog& operator=(const ExportDialog&) = delete;
  ~ExportDialog() { cancel(); }

  /// `window_size` is that of the room for the picture.
  void show(ivec2 window_size);
  bool shown() const { return shown_; }
  bool running() const { return run_ != nullptr; }
  /// The size in the form, whose shape the picture takes meanwhile.
  ivec2 size() const { return size_; }
  void cancel();

  /// Call once a frame, also while another dialog covers this one.
  void update();
  void draw();

 private:
  /// Shared with the render thread.
  struct Run {
    Progress progress;
    std::atomic<bool> finish_early = false;
    Stopwatch clock;
    std::mutex mutex;
    batch::ExportStatus status;
    batch::ExportResult result;
  };

  /// The form's choice of a sequence.
  struct Motion {
    enum Kind { kStill, kTurntable, kAnimation, kTour };

    Kind kind = kStill;
    float seconds = 10;
    bool still_lights = true;
    bool animates = false;
    bool loops = false;
    bool all_views = false;
  };

  batch::Sequence sequence() const;
  void set_motion(Motion::Kind kind);
  void draw_file_rows(bool scene);
  void draw_size_row();
  void draw_quality_row();
  void draw_sequence_rows();
  void draw_form();
  void draw_progress();
  batch::ExportJob job() const;
  void check_and_start();
  void start(batch::ExportJob job);

  Session& session_;
  FileActions& files_;
  std::function<void(std::string)> announce_;

  bool shown_ = false;
  /// Of the document that the form was last filled in for.
  std::optional<int> generation_;
  std::string path_;
  bool focus_path_ = false;
  ivec2 size_{0};
  ivec2 window_size_{0};
  /// Only the keys that the form shows are read.
  Params settings_;
  Motion motion_;
  std::string problem_;

  std::shared_ptr<Run> run_;
  std::future<void> outcome_;
};

}  // namespace lucida::viewer
