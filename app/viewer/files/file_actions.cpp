#include "app/viewer/files/file_actions.h"

#include <algorithm>

#include <imgui.h>

#include "app/base/wording.h"
#include "app/io/builtin/builtin.h"
#include "app/project/command_line.h"
#include "app/project/file_kinds.h"
#include "app/project/picture_files.h"
#include "app/project/portable.h"
#include "app/viewer/session/user_folders.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

namespace fs = std::filesystem;

/// The most work that a crash can lose.
constexpr double kKeepMs = 500;

}  // namespace

FileActions::FileActions(Session& session, std::function<void(std::string)> announce,
                         std::function<void(const std::string&)> open_kernel)
    : session_(session),
      announce_(std::move(announce)),
      open_kernel_(std::move(open_kernel)),
      recent_(state_folder() / "recent"),
      recovery_(state_folder() / "unsaved") {
  if (!session_.project().empty()) recent_.add(session_.project());
  if (recovery_.orphan()) offer_recovery();
}

void FileActions::offer_recovery() {
  const auto restore = [this] { session_.recover(recovery_.orphan()->file, recovery_.orphan()->project); };
  ask({"Restore unsaved edits?",
       "Lucida ended before the edits to " + recovery_.orphan()->name + " were saved.",
       {{"Restore", restore}, {"Delete them", [this] { recovery_.delete_orphan(); }}, {"Later"}}});
}

fs::path FileActions::last_folder() const {
  std::error_code unknown;
  const fs::path folder =
      fs::path(session_.project().empty() ? session_.document().source : session_.project().string())
          .parent_path();
  return fs::is_directory(folder, unknown) ? folder : ".";
}

fs::path FileActions::suggested_path(std::string_view extension) const {
  if (!session_.project().empty()) return fs::path(session_.project()).replace_extension(extension);
  const std::string& source = session_.document().source;
  const std::string stem = session_.demo() != nullptr    ? demo_name(session_.demo())
                           : project::is_builtin(source) ? source.substr(source.find(':') + 1)
                                                         : fs::path(source).stem().string();
  return fs::absolute(stem + std::string(extension));
}

void FileActions::browse_to_open() {
  std::vector<std::string> extensions = project::model_extensions();
  extensions.insert(extensions.end(), project::environment_extensions().begin(),
                    project::environment_extensions().end());
  extensions.insert(extensions.end(), {std::string(project::kProjectExtension), ".png",
                                       std::string(project::kKernelExtension)});
  browse({"Open a model, environment, project, captured picture or kernel", "Open", extensions, last_folder(),
          [this](const std::string& path) {
            if (!take_kernel(path)) session_.open({path});
          }});
}

bool FileActions::take_kernel(const std::string& path) {
  if (project::is_kernel(path)) open_kernel_(path);
  return project::is_kernel(path);
}

void FileActions::browse_for_kernel() {
  browse({"Open and run a kernel", "Open", {std::string(project::kKernelExtension)}, ".", open_kernel_});
}

void FileActions::browse_to_add() {
  browse({"Add a model to the scene", "Add", project::model_extensions(), last_folder(),
          [this](const std::string& path) { session_.add({path}); }});
}

void FileActions::take_drop(std::vector<std::string> files, bool shift) {
  // A kernel that lies among a model's files was not picked to be run.
  if (files.size() == 1 && take_kernel(files.front())) return;
  const auto models = static_cast<u64>(std::ranges::count_if(files, project::is_model));
  const bool addable = models > 0 && std::ranges::none_of(files, project::is_project) && session_.loaded() &&
                       session_.demo() == nullptr;
  if (addable && shift) return session_.add(files);
  if (!addable ||
      (session_.document().source == io::kDefaultScene && session_.project().empty() && !session_.unsaved()))
    return session_.open(std::move(files));
  const std::string what = models == 1
                               ? fs::path(*std::ranges::find_if(files, project::is_model)).filename().string()
                               : counted(models, "model");
  ask({"Add to the scene?",
       formatted("{} can join {}, or be opened in its place. Hold Shift as you drop to add at once.", what,
                 session_.name()),
       {{"Add", [this, files] { session_.add(files); }},
        {"Open instead", [this, files] { session_.open(files); }, ImGuiKey_O},
        {"Cancel"}}});
}

void FileActions::browse_for_environment() {
  const fs::path current = session_.params()[&render::Settings::Env::source];
  browse({"Light the scene with a picture", "Open", project::environment_extensions(),
          current.is_absolute() ? current : last_folder(),
          [this](const std::string& path) { session_.open_environment(path); }});
}

void FileActions::browse_for_picture(const std::function<void(const std::string&)>& accept) {
  browse({"Choose a picture", "Open", project::picture_extensions(),
          picture_folder_.empty() ? last_folder() : picture_folder_, [this, accept](const std::string& path) {
            picture_folder_ = fs::path(path).parent_path();
            accept(path);
          }});
}

void FileActions::write_project(const fs::path& path, const std::function<void()>& then) {
  try {
    session_.save(path);
  } catch (const std::exception& error) {
    return ask({"The project was not saved",
                error.what(),
                {{"Save as...", [=, this] { save_as(then); }}, {"Cancel"}}});
  }
  announce_("Saved " + path.string());
  if (then) then();
}

void FileActions::save(const std::function<void()>& then) {
  if (session_.project().empty()) return save_as(then);
  if (!session_.project_on_disk().changed()) return write_project(session_.project(), then);
  // Enter gives the answer that loses neither version.
  ask({"The project has changed on disk",
       formatted("Something else has saved {} since this window read or wrote it. Replacing it loses those "
                 "changes.",
                 session_.project().string()),
       {{"Save as...", [=, this] { save_as(then); }},
        {"Replace", [then, path = session_.project(), this] { write_project(path, then); }, ImGuiKey_R},
        {"Cancel"}}});
}

void FileActions::save_as(const std::function<void()>& then) {
  const auto accept = [this, then](const std::string& name) {
    const fs::path path = project::is_project(name) ? name : name + std::string(project::kProjectExtension);
    if (path == session_.project()) return save(then);
    std::error_code unknown;
    const bool taken = fs::exists(path, unknown);
    confirm_replacing(std::vector<fs::path>(taken ? 1 : 0, path), [=, this] { write_project(path, then); });
  };
  browse({"Save the project",
          "Save",
          {std::string(project::kProjectExtension)},
          suggested_path(project::kProjectExtension),
          accept});
}

void FileActions::confirm_replacing(const std::vector<fs::path>& existing, std::function<void()> write) {
  if (existing.empty()) return write();
  const std::string first = existing.front().string();
  ask({existing.size() == 1 ? "Replace the file?" : "Replace the files?",
       existing.size() == 1 ? first + " exists already."
                            : formatted("{} and {} more exist already.", first, existing.size() - 1),
       {{"Replace", std::move(write)}, {"Cancel"}}});
}

void FileActions::copy_command_line() {
  const project::CommandLine line = command_line(portable_document(session_.document()),
                                                 session_.unsaved() ? fs::path() : session_.project());
  ImGui::SetClipboardText(line.text.c_str());
  announce_(line.caveat.empty() ? "Copied the command line." : "Copied the command line. " + line.caveat);
}

void FileActions::ask_to_save(const std::string& before, const std::function<void()>& proceed,
                              const std::function<void()>& cancel) {
  // N for no, since the question may come up while someone is flying with D.
  ask({"Save your edits?",
       formatted("The edits to {} will be lost {}.", session_.edited_name(), before),
       {{"Save", [=, this] { save(proceed); }}, {"Don't save", proceed, ImGuiKey_N}, {"Cancel", cancel}}});
}

void FileActions::close() {
  const auto finish = [this] {
    recovery_.clear();
    closed_ = true;
  };
  if (!session_.unsaved()) return finish();
  ask_to_save("when the window closes", finish, {});
}

void FileActions::keep_edits_safe() {
  if (session_.recovered() && recovery_.orphan()) recovery_.adopt_orphan();
  if (closed_ || since_kept_.ms() < kKeepMs) return;
  since_kept_ = {};
  if (!session_.unsaved()) return recovery_.clear();
  try {
    project::Document copy = session_.document();
    // Without a project, the demo that is showing is no edit, and Restore is to show what was edited.
    if (session_.project().empty()) copy.demo = demo_name(session_.edited_demo());
    recovery_.keep(copy, session_.project_on_disk(), session_.edited_name());
  } catch (const std::exception& error) {
    if (std::exchange(recovery_failed_, true)) return;
    session_.report(std::string("Unsaved edits would not survive a crash: ") + error.what());
  }
}

void FileActions::update() {
  for (const std::string& file : session_.take_used_files()) recent_.add(file);
  if (session_.needs_consent() && dialog_width() == 0) {
    ask_to_save(
        "when the other file opens", [this] { session_.consent(true); }, [this] { session_.consent(false); });
  }
  keep_edits_safe();
}

void FileActions::draw_dialog() {
  if (question_) return draw_question(question_);
  browser_.draw(recent_.paths());
}

}  // namespace lucida::viewer
