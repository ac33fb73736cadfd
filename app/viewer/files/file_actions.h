// Opening, saving and closing, with the questions that keep any of them from losing work.
#pragma once

#include "app/viewer/session/recent_files.h"
#include "app/viewer/session/recovery.h"
#include "app/viewer/session/session.h"
#include "app/viewer/widgets/dialog.h"
#include "app/viewer/widgets/file_browser.h"

namespace lucida::viewer {

class FileActions {
 public:
  /// `announce` shows a line of news. Asks at once about edits that an earlier run left unsaved.
  FileActions(Session& session, std::function<void(std::string)> announce,
              std::function<void(const std::string&)> open_kernel);

  void browse_to_open();
  void browse_for_kernel();
  void browse_to_add();
  /// Models are added to a scene that the user has opened or edited, at once with `shift` and else after a
  /// question. All else is opened.
  void take_drop(std::vector<std::string> files, bool shift);
  void browse_for_environment();
  /// For a texture or a label.
  void browse_for_picture(const std::function<void(const std::string&)>& accept);
  void browse(FileRequest request) { browser_.show(std::move(request)); }
  /// `then` runs once the project is written.
  void save(const std::function<void()>& then = {});
  void save_as(const std::function<void()>& then = {});
  void copy_command_line();
  /// Sets closed(), once unsaved edits have been saved or given up.
  void close();
  bool closed() const { return closed_; }

  void ask(Question question) { question_ = std::move(question); }
  /// Runs `write` at once, or if `existing` is not empty, once the user has agreed to replace those files.
  void confirm_replacing(const std::vector<std::filesystem::path>& existing, std::function<void()> write);
  const std::vector<std::filesystem::path>& recent() const { return recent_.paths(); }
  /// Beside the project, else in the working folder, and named after it or the model.
  std::filesystem::path suggested_path(std::string_view extension) const;

  /// Call once a frame, after the session's update().
  void update();
  /// In font heights; 0 if it has no dialog to show.
  float dialog_width() const { return question_ ? 30 : browser_.shown() ? 46 : 0; }
  void draw_dialog();
  bool busy() const { return browser_.busy(); }

 private:
  /// True if it is a kernel's file.
  bool take_kernel(const std::string& path);
  void offer_recovery();
  void ask_to_save(const std::string& before, const std::function<void()>& proceed,
                   const std::function<void()>& cancel);
  void write_project(const std::filesystem::path& path, const std::function<void()>& then);
  void keep_edits_safe();
  std::filesystem::path last_folder() const;

  Session& session_;
  std::function<void(std::string)> announce_;
  std::function<void(const std::string&)> open_kernel_;
  RecentFiles recent_;
  Recovery recovery_;
  Stopwatch since_kept_;
  bool recovery_failed_ = false;
  FileBrowser browser_;
  /// Where a picture was last chosen.
  std::filesystem::path picture_folder_;
  std::optional<Question> question_;
  bool closed_ = false;
};

}  // namespace lucida::viewer
