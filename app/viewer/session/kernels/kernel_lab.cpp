#include "app/viewer/session/kernels/kernel_lab.h"

#include "app/base/new_file.h"
#include "app/lab/live/examples.h"
#include "app/lab/source/copies.h"
#include "kernels/core/format.h"

namespace lucida::viewer {

namespace fs = std::filesystem;
namespace live = lab::live;

KernelLab::KernelLab(Session& session, std::function<void()> wake, std::function<void(std::string)> announce)
    : session_(session), wake_(std::move(wake)), announce_(std::move(announce)) {}

void KernelLab::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    session_.report(error.what());
  }
}

void KernelLab::announce_spare(const fs::path& spare) const {
  if (!spare.empty()) announce_("Your unsaved text is kept in " + spare.string());
}

void KernelLab::replace(KernelDraft& draft, live::KernelSource source, std::unique_ptr<KernelFile> file,
                        bool held) {
  if (draft.file() != nullptr) announce_spare(draft.file()->keep_spare());
  draft.replace(std::move(source), std::move(file), held);
}

void KernelLab::load(KernelDraft& draft, const fs::path& path, bool held) {
  if (draft.file() != nullptr && draft.file()->path() == path && (!held || draft.held())) {
    if (!held) draft.release();
    return;
  }
  auto file = std::make_unique<KernelFile>(path, wake_);
  live::KernelSource source{path, file->saved()};
  replace(draft, std::move(source), std::move(file), held);
}

void KernelLab::open(const fs::path& path) {
  const live::KernelSource source = live::read_kernel(fs::absolute(path).lexically_normal());
  std::vector<live::Diagnostic> shown_later;
  const live::Task* task = live::read_directives(source.text, shown_later).task;
  // A file that names no task needs a place to say so.
  const std::string demo = task != nullptr ? std::string(task->demo)
                           : shows_pictures() || !has_picture(session_.demo())
                               ? session_.document().demo
                               : std::string(live::tasks().front().demo);
  if (demo == lab::kPictureDemo) {
    load(drawing_, source.path, false);
    trusted_.insert(source.path);
    wanted_picture_ = source.path;
    session_.params().set(&live::PictureSettings::file, source.path.string());
    player_.set_playing(true);
  } else {
    load(racing_, source.path, false);
    race_demo_ = demo;
  }
  session_.set_demo(lab::find_demo(demo));
}

void KernelLab::edit_copy(const std::string& variant) {
  attempt([&] {
    const std::string task =
        shows_pictures() ? lab::kPictureDemo : lab::task_of(session_.document().demo, variant).value();
    const std::string text = live::starter_text(live::find_task(task), variant, session_.params());
    const fs::path path = claim_numbered(
        [&](int number) { return formatted("{}-{}.cu", shows_pictures() ? variant : task, number); });
    fill_claimed(path, text);
    open(path);
    announce_("Your copy is " + fs::absolute(path).string());
  });
}

void KernelLab::show_example(const std::string& name) {
  session_.params().reset<live::PictureSettings>();
  session_.params().set(&live::PictureSettings::example, name);
  player_.set_playing(true);
}

void KernelLab::consent() {
  trusted_.insert(drawing_.source().path);
  drawing_.release();
}

void KernelLab::close_race() {
  attempt([this] { replace(racing_, {}); });
}

void KernelLab::bring_back(KernelDraft& draft, const std::string& text) {
  attempt([&] {
    announce_spare(draft.file()->take_theirs());
    draft.file()->edit(text);
  });
}

bool KernelLab::save(KernelDraft& draft) {
  bool saved = false;
  attempt([&] { saved = draft.file()->save(); });
  if (saved) draft.compile_again();
  return saved;
}

void KernelLab::resolve_conflict(KernelDraft& draft, bool keep_mine) {
  attempt([&] {
    const fs::path other = keep_mine ? draft.file()->keep_mine() : draft.file()->take_theirs();
    announce_("The other text is kept in " + other.string());
  });
}

KernelDraft* KernelLab::draft() {
  KernelDraft* shown = shows_pictures()                         ? &drawing_
                       : session_.document().demo == race_demo_ ? &racing_
                                                                : nullptr;
  return shown != nullptr && shown->is_open() ? shown : nullptr;
}

KernelDraft* KernelLab::unsaved_draft() {
  for (KernelDraft* draft : {&racing_, &drawing_}) {
    if (draft->file() != nullptr && draft->file()->unsaved()) return draft;
  }
  return nullptr;
}

std::vector<render::VariantResult> KernelLab::rows(const EngineStatus& status) const {
  const Attempt* current = race_.current();
  if (current == nullptr || session_.document().demo != race_demo_) return {};
  return {live::placed_among(current->result.row, *current->program->directives.task, status.results)};
}

void KernelLab::follow_document() {
  const std::string file = session_.params()[&live::PictureSettings::file];
  const std::string wanted = file.empty() ? session_.params()[&live::PictureSettings::example] : file;
  if (std::exchange(wanted_picture_, wanted) == wanted) return;
  if (file.empty()) return replace(drawing_, live::example_source(wanted));
  try {
    const fs::path path = fs::absolute(file).lexically_normal();
    load(drawing_, path, !trusted_.contains(path));
  } catch (const Error&) {
    replace(drawing_, {});
    throw;
  }
}

/// A save may change the file's task to one of another demo.
void KernelLab::follow_task(KernelDraft& draft) {
  const live::Task* task = draft.latest() ? draft.latest()->directives.task : nullptr;
  if (task == nullptr || task->demo == (&draft == &drawing_ ? lab::kPictureDemo : race_demo_)) return;
  const fs::path path = draft.source().path;
  if (&draft == &drawing_) session_.params().reset(&live::PictureSettings::file);
  replace(draft, {});
  open(path);
}

void KernelLab::update(const EngineStatus& status, ivec2 picture_size) {
  if (std::exchange(generation_, session_.generation()) != generation_ && !session_.kept_kernel()) {
    trusted_.clear();
    wanted_picture_.clear();
  }
  if (shows_pictures()) attempt([this] { follow_document(); });
  const bool device_open = status.edit > 0 && status.device.id() == session_.device();
  for (KernelDraft* draft : {&racing_, &drawing_}) {
    if (!device_open || !draft->is_open()) continue;
    attempt([&] {
      if (std::exchange(device_, status.device.id()) != device_) gpu_ = live::target_of(status.device);
      if (draft == &racing_) race_.prepare(status.device);
      draft->update(gpu_);
      follow_task(*draft);
    });
  }
  // The built-in rows may be timed again between two frames.
  const bool edited = std::exchange(last_edit_, session_.last_edit()) != last_edit_;
  const bool gpu_free = !edited && device_open && session_.document().demo == race_demo_ &&
                        status.demo == session_.demo() && status.edit == session_.last_edit() &&
                        status.activity == Activity::kIdle;
  attempt([&] { race_.update(racing_, session_.params(), status.device, gpu_free); });
  if (!shows_pictures()) return player_.leave();
  if (!status.error.empty()) player_.hold();
  player_.update(session_, drawing_, picture_size);
}

}  // namespace lucida::viewer
