// The kernels that the viewer has open: one that races, and one that draws. Only what the user opens is run.
#pragma once

#include <set>

#include "app/viewer/session/kernels/kernel_race.h"
#include "app/viewer/session/kernels/picture_player.h"

namespace lucida::viewer {

/// Failures go to the session's problem().
class KernelLab {
 public:
  /// `announce` shows a line of news.
  KernelLab(Session& session, std::function<void()> wake, std::function<void(std::string)> announce);
  KernelLab(const KernelLab&) = delete;
  KernelLab& operator=(const KernelLab&) = delete;

  /// Switches to the demo of the file's task, and runs it. Throws an Error if it cannot be read.
  void open(const std::filesystem::path& path);
  /// Makes a new file in the working folder from a built-in variant of this demo, or the example, and opens
  /// it.
  void edit_copy(const std::string& variant);
  void show_example(const std::string& name);
  /// Lets the kernel that a project named run.
  void consent();
  void close_race();
  /// Puts an earlier attempt's text in the panel.
  void bring_back(KernelDraft& draft, const std::string& text);
  /// False if there is a conflict, or it fails.
  bool save(KernelDraft& draft);
  void resolve_conflict(KernelDraft& draft, bool keep_mine);

  /// Of the demo that shows; null if it has none.
  KernelDraft* draft();
  /// One whose text in the panel is unsaved; null if none is.
  KernelDraft* unsaved_draft();
  bool shows_pictures() const { return session_.document().demo == lab::kPictureDemo; }
  KernelRace& race() { return race_; }
  PicturePlayer& player() { return player_; }
  /// The user's row of the demo's table, or none.
  std::vector<render::VariantResult> rows(const EngineStatus& status) const;

  /// Call once a frame, before the session's update().
  void update(const EngineStatus& status, ivec2 picture_size);
  bool animating() const { return shows_pictures() && player_.animating(); }
  bool busy() const { return racing_.busy() || drawing_.busy() || race_.busy(); }

 private:
  void announce_spare(const std::filesystem::path& spare) const;
  void attempt(const std::function<void()>& action);
  void replace(KernelDraft& draft, lab::live::KernelSource source, std::unique_ptr<KernelFile> file = {},
               bool held = false);
  void load(KernelDraft& draft, const std::filesystem::path& path, bool held);
  void follow_document();
  void follow_task(KernelDraft& draft);

  Session& session_;
  std::function<void()> wake_;
  std::function<void(std::string)> announce_;
  KernelDraft racing_;
  KernelDraft drawing_;
  /// The demo that `racing_` belongs to.
  std::string race_demo_;
  /// The file or the example that `drawing_` was last asked for.
  std::string wanted_picture_;
  /// Opened by the user since this document was.
  std::set<std::filesystem::path> trusted_;
  int generation_ = 0;
  u64 last_edit_ = 0;
  std::string device_;
  lab::live::TargetGpu gpu_;
  KernelRace race_;
  PicturePlayer player_;
};

}  // namespace lucida::viewer
