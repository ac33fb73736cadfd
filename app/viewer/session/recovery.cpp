#include "app/viewer/session/recovery.h"

#include <cerrno>
#include <fstream>
#include <map>
#include <random>
#include <utility>

#include <sys/file.h>
#include <unistd.h>

#include "app/base/file_bytes.h"
#include "app/base/futures.h"
#include "app/project/file_kinds.h"
#include "app/project/portable.h"
#include "app/project/project_file.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::viewer {

namespace fs = std::filesystem;

Recovery::Slot Recovery::Slot::claim(std::string stem) {
  Slot slot{std::move(stem)};
  slot.lock.reset(std::fopen((slot.stem + ".owner").c_str(), "ae"));
  if (slot.lock && flock(fileno(slot.lock.get()), LOCK_EX | LOCK_NB) != 0) slot.lock.reset();
  return slot;
}

void Recovery::Slot::remove() {
  if (!lock) return;
  std::error_code ignored;
  fs::remove(stem + ".lucida", ignored);
  fs::remove(stem + ".owner", ignored);
  lock.reset();
}

Recovery::Recovery(fs::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> copies;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    if (project::is_project(entry.path())) copies.emplace(entry.last_write_time(error), entry.path());
  }
  for (const auto& [time, file] : copies) {
    orphan_slot_ = Slot::claim(fs::path(file).replace_extension().string());
    // Its owner may have closed since the folder was listed.
    if (!fs::exists(file, error)) orphan_slot_.remove();
    if (!orphan_slot_.lock) continue;
    std::ifstream owner(orphan_slot_.stem + ".owner", std::ios::binary);
    std::string project;
    std::string name;
    std::string digest;
    for (std::string* field : {&project, &name, &digest}) std::getline(owner, *field, '\0');
    orphan_ = Orphan{file, {project, digest}, name};
    return;
  }
}

void Recovery::adopt_orphan() {
  clear();
  slot_ = std::exchange(orphan_slot_, {});
  orphan_.reset();
}

void Recovery::delete_orphan() {
  orphan_slot_.remove();
  orphan_.reset();
}

void Recovery::write(const std::string& text, const std::string& owner) {
  if (!slot_.lock) {
    std::error_code ignored;
    fs::create_directories(folder_, ignored);
    slot_ = Slot::claim((folder_ / formatted("{}-{:x}", getpid(), std::random_device()())).string());
    if (!slot_.lock) {
      throw Error("cannot write in " + folder_.string() + ": " + std::generic_category().message(errno));
    }
  }
  // In place, since a renamed file would not be the locked one.
  std::ofstream(slot_.stem + ".owner", std::ios::binary) << owner;
  write_file(slot_.stem + ".lucida", as_bytes(text));
}

void Recovery::keep(const project::Document& document, const ProjectOnDisk& project,
                    const std::string& name) {
  if (writing_.valid()) {
    if (!is_ready(writing_)) return;
    // Forgotten meanwhile, so that a write that failed is tried again.
    std::optional<project::Document> written = std::exchange(kept_, std::nullopt);
    writing_.get();
    kept_ = std::move(written);
  }
  if (kept_ == document) return;
  kept_ = document;
  const std::string owner = project.path.string() + '\0' + name + '\0' + project.digest;
  writing_ = std::async(std::launch::async, [this, document, owner] {
    write(project_text(portable_document(document), folder_), owner);
  });
}

void Recovery::clear() {
  writing_ = {};
  kept_.reset();
  slot_.remove();
}

}  // namespace lucida::viewer
