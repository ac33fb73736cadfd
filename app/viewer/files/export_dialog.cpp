#include "app/viewer/files/export_dialog.h"

#include <algorithm>
#include <array>

#include "app/base/futures.h"
#include "app/batch/export_files.h"
#include "app/batch/placeholders.h"
#include "app/batch/video.h"
#include "app/project/portable.h"
#include "app/project/view_move.h"
#include "app/viewer/files/export_choices.h"
#include "app/viewer/widgets/gui.h"
#include "app/viewer/widgets/param_widgets.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"
#include "kernels/denoise/oidn_library.h"

namespace lucida::viewer {
namespace {

namespace fs = std::filesystem;

constexpr ivec2 k4k{3840, 2160};
constexpr ivec2 kHd{1920, 1080};
constexpr float kLongestSeconds = 600;

std::vector<Param> form_params() {
  return {&render::Settings::Render::spp,     &render::Settings::Render::seconds,
          &render::Settings::Render::denoise, &render::Settings::Render::transparent,
          &render::Settings::Render::layers,  &render::Settings::Scene::fps};
}

render::Denoise best_denoiser() {
  try {
    const kernels::OidnLibrary installed;
    return render::Denoise::kOidn;
  } catch (const Error&) {
    return render::Denoise::kFast;
  }
}

std::string progress_text(const batch::ExportStatus& status) {
  if (status.stage == batch::ExportStatus::Stage::kEncoding) return "Finishing the video";
  std::string frame = status.views > 1 ? formatted("View {} of {}: ", status.view + 1, status.views) : "";
  if (status.frames > 1) frame += formatted("Frame {} of {}: ", status.frame + 1, status.frames);
  if (status.stage == batch::ExportStatus::Stage::kLoading) return frame + "Preparing";
  if (status.stage == batch::ExportStatus::Stage::kFinishing) return frame + "Finishing and writing";
  return frame + counted(status.samples, "sample") + " a pixel";
}

std::string summary(const batch::ExportResult& result, double seconds) {
  const std::vector<fs::path>& files = result.videos.empty() ? result.outputs : result.videos;
  std::string news = formatted(
      "Saved {}{}\n{}{} x {}, {} a pixel, in {} s", files.empty() ? "nothing" : files.front().string(),
      files.size() > 1 ? formatted(" and {} more", files.size() - 1) : "",
      result.frames > result.views ? formatted("{} frames of ", result.frames) : "", result.size.x,
      result.size.y, counted(result.stats.samples, "sample"), rounded(seconds));
  for (const std::string& warning : result.warnings) news += "\n" + warning;
  return news;
}

}  // namespace

ExportDialog::ExportDialog(Session& session, FileActions& files, std::function<void(std::string)> announce)
    : session_(session), files_(files), announce_(std::move(announce)) {}

void ExportDialog::show(ivec2 window_size) {
  shown_ = focus_path_ = true;
  window_size_ = window_size;
  problem_.clear();
  const project::Document& document = session_.document();
  if (std::exchange(generation_, session_.generation()) != session_.generation()) {
    path_ = files_.suggested_path(".png").string();
    motion_ = {};
    settings_ = {};
    set_quality(settings_, kStillQualities[kUsualQuality], Params::kDefault);
    settings_.set(&render::Settings::Render::denoise, best_denoiser(), Params::kDefault);
  }
  size_ = document.size.x > 0 ? document.size : sequence().still() ? k4k : kHd;
  for (const Param param : form_params()) {
    // A saved project names the fast denoiser even if its author never chose it.
    const ParamValue& value = document.params.value(param);
    if (document.params.is_set(param) && value != ParamValue("fast")) settings_.set_value(param, value);
  }
}

batch::Sequence ExportDialog::sequence() const {
  const int frames =
      static_cast<int>(std::lround(motion_.seconds * settings_[&render::Settings::Scene::fps]));
  const bool tour = motion_.kind == Motion::kTour;
  return {
      .turntable_frames = motion_.kind == Motion::kTurntable ? std::max(frames, 1) : 0,
      .tour_frames = tour ? std::max(frames, 2) : 0,
      .tour_loops = motion_.loops,
      .animates = motion_.kind == Motion::kAnimation || (motion_.kind != Motion::kStill && motion_.animates),
      .lights = motion_.still_lights ? batch::Sequence::Lights::kStill : batch::Sequence::Lights::kTurn,
      .views = tour || motion_.all_views ? session_.document().views : std::vector<project::NamedView>()};
}

/// The size and the quality that suit a still would take hours for a film, so they follow.
void ExportDialog::set_motion(Motion::Kind kind) {
  const Qualities& before = qualities_of(motion_.kind == Motion::kStill);
  if (std::exchange(motion_.kind, kind) != kind) {
    const auto legs = static_cast<double>(session_.document().views.size()) - 1;
    motion_.seconds =
        kind == Motion::kTour ? static_cast<float>(project::kSecondsPerView * legs) : Motion().seconds;
  }
  const Qualities& after = qualities_of(motion_.kind == Motion::kStill);
  if (&before == &after) return;
  const auto* chosen = std::ranges::find_if(
      before, [this](const Quality& quality) { return has_quality(settings_, quality); });
  set_quality(settings_, after[kUsualQuality], Params::kDefault);
  if (chosen != before.end()) set_quality(settings_, after[chosen - before.begin()], Params::kUser);
  if (chosen == &before[kUsualQuality]) {
    settings_.reset(&render::Settings::Render::spp);
    settings_.reset(&render::Settings::Render::seconds);
  }
  const bool still = kind == Motion::kStill;
  if (size_ == (still ? kHd : k4k)) size_ = still ? k4k : kHd;
  const std::string path = bare_path(path_);
  if (still ? batch::is_video(path) : path == files_.suggested_path(".png"))
    path_ = with_format(path, still ? ".png" : ".mp4");
}

void ExportDialog::draw_file_rows(bool scene) {
  form_label("File",
             "The folder must exist. Frames get their numbers added, or in place of ####, and views their "
             "names, or in place of {view}.");
  const float browse_width = em(5.5F);
  ImGui::SetNextItemWidth(-browse_width - ImGui::GetStyle().ItemSpacing.x);
  if (std::exchange(focus_path_, false)) ImGui::SetKeyboardFocusHere();
  text_box("##path", path_, "", ImGuiInputTextFlags_AutoSelectAll);
  ImGui::SameLine();
  if (ImGui::Button("Browse...", {-FLT_MIN, 0})) {
    files_.browse({"Export to",
                   "Choose",
                   {".png", ".jpg", ".jpeg", ".exr", ".mp4", ".webm", ".gif"},
                   bare_path(path_),
                   [this](const std::string& path) { path_ = path; }});
  }
  form_label("Format", "It follows the name's ending.");
  const std::string current = format_of(bare_path(path_));
  const std::span formats = std::span(kFormats).first(scene ? kFormats.size() : kPictureFormats);
  ButtonRow row(formats.size());
  for (const Format& format : formats) {
    const bool chosen = current == format.extension || (current.empty() && &format == kFormats.data());
    if (row.button(format.name, chosen, format.help)) path_ = with_format(bare_path(path_), format.extension);
  }
}

void ExportDialog::draw_size_row() {
  form_label("Size", "Width and height in pixels. The picture behind this dialog shows the framing.");
  ImGui::SetNextItemWidth(-FLT_MIN);
  ivec2 typed = size_;
  if (ImGui::InputInt2("##size", &typed.x)) size_ = glm::clamp(typed, 1, kLongestSide);
  form_label("", "");
  const std::array<std::pair<const char*, ivec2>, 5> sizes = {
      {{"HD", kHd}, {"4K", k4k}, {"8K", {7680, 4320}}, {"Square", {2160, 2160}}, {"Window", window_size_}}};
  ButtonRow row(sizes.size());
  for (const auto& [name, size] : sizes) {
    if (row.button(name, size == size_, formatted("{} x {}", size.x, size.y))) size_ = size;
  }
}

void ExportDialog::draw_quality_row() {
  form_label("Quality", "Each picture ends at the sample limit or the time limit, whichever comes first.");
  const Qualities& qualities = qualities_of(motion_.kind == Motion::kStill);
  ButtonRow row(qualities.size());
  for (const Quality& quality : qualities) {
    if (row.button(quality.name, has_quality(settings_, quality), ""))
      set_quality(settings_, quality, Params::kUser);
  }
}

void ExportDialog::draw_sequence_rows() {
  const bool animated = has_clips(session_.scene());
  if (!animated) motion_.animates = false;
  if (!animated && motion_.kind == Motion::kAnimation) set_motion(Motion::kStill);
  const std::size_t views = session_.document().views.size();
  if (views == 0) motion_.all_views = false;
  if (views < 2 && motion_.kind == Motion::kTour) set_motion(Motion::kStill);
  form_label("Render", "One picture, or a film: a video, or numbered frames in a picture's format.");
  ButtonRow row(animated != (views > 1) ? 3 : 2);
  const auto offer = [&](const char* name, Motion::Kind kind, const char* help) {
    if (row.button(name, motion_.kind == kind, help)) set_motion(kind);
  };
  offer("Still", Motion::kStill, "One picture.");
  offer("Turntable", Motion::kTurntable, "The model makes one turn about the camera's target.");
  if (animated) offer("Animation", Motion::kAnimation, "The timeline, once through.");
  if (views > 1) offer("Tour", Motion::kTour, "The camera moves smoothly through the saved views.");
  if (views > 0 && motion_.kind != Motion::kTour) {
    form_label("Views", "Each saved view gets its name added to the file's.");
    ButtonRow choice(2);
    if (choice.button("This one", !motion_.all_views, "What the picture shows now."))
      motion_.all_views = false;
    if (choice.button(formatted("All saved ({})", views).c_str(), motion_.all_views, "One after another."))
      motion_.all_views = true;
  }
  if (motion_.kind == Motion::kStill) return;

  if (motion_.kind != Motion::kAnimation) {
    form_label("Length", "In seconds.");
    ImGui::InputFloat("##seconds", &motion_.seconds, 0, 0, "%g s");
    motion_.seconds = motion_.seconds > 0 ? std::min(motion_.seconds, kLongestSeconds) : 0;
  }
  draw_param_row(settings_, &render::Settings::Scene::fps, 0.1);
  if (motion_.kind == Motion::kTurntable) {
    form_label("Lights stay still", "The model turns under them. Without this, they turn with it.");
    ImGui::Checkbox("##still lights", &motion_.still_lights);
  }
  if (motion_.kind == Motion::kTour) {
    form_label("Loop", "The camera goes on from the last view back to the first.");
    ImGui::Checkbox("##loops", &motion_.loops);
  }
  if (animated && motion_.kind != Motion::kAnimation) {
    form_label("Play animation", "The timeline plays meanwhile, over and over.");
    ImGui::Checkbox("##animates", &motion_.animates);
  }
}

void ExportDialog::draw_form() {
  const bool scene = session_.demo() == nullptr && session_.loaded();
  if (!scene) set_motion(Motion::kStill);
  // A video's name asks for something that moves.
  if (scene && motion_.kind == Motion::kStill && batch::is_video(bare_path(path_)))
    set_motion(has_clips(session_.scene()) ? Motion::kAnimation : Motion::kTurntable);
  const std::string format = format_of(bare_path(path_));
  if (const Form form("export"); form) {
    draw_file_rows(scene);
    draw_size_row();
    if (scene) draw_sequence_rows();
    draw_quality_row();
    draw_param_row(settings_, &render::Settings::Render::spp);
    draw_param_row(settings_, &render::Settings::Render::seconds);
    if (scene) draw_param_row(settings_, &render::Settings::Render::denoise);
    if (scene && has_alpha(format)) draw_param_row(settings_, &render::Settings::Render::transparent);
    if (scene && format == ".exr") draw_param_row(settings_, &render::Settings::Render::layers);
  }
  if (!problem_.empty()) paragraph(problem_, kBadColor);
  const std::optional<int> answer = dialog_buttons({"Export", "Cancel"});
  if (answer == 0) check_and_start();
  if (answer == 1) shown_ = false;
}

batch::ExportJob ExportDialog::job() const {
  const std::string typed = bare_path(path_);
  if (fs::path(typed).filename().empty()) throw UsageError("Give the file a name.");
  const std::string format = format_of(typed);
  batch::ExportJob job{.document = portable_document(session_.document()),
                       .outputs = {fs::absolute(format.empty() ? typed + ".png" : typed)},
                       .sequence = sequence()};
  if (fs::path& path = job.outputs.front(); !job.sequence.takes().empty() && !batch::names_view(path))
    path.replace_filename(
        formatted("{}-{}{}", path.stem().string(), batch::kViewPlaceholder, path.extension().string()));
  job.kernel = session_.kernel();
  job.document.size = size_;
  for (const Param param : form_params()) job.document.params.set_value(param, settings_.value(param));
  if (!settings_.is_set(&render::Settings::Scene::fps))
    job.document.params.reset(&render::Settings::Scene::fps);
  if (!has_alpha(format)) job.document.params.reset(&render::Settings::Render::transparent);
  if (format != ".exr") job.document.params.reset(&render::Settings::Render::layers);
  return job;
}

void ExportDialog::check_and_start() {
  try {
    batch::ExportJob checked = job();
    std::vector<fs::path> existing;
    if (batch::is_video(checked.outputs.front())) batch::check_encoder(checked.outputs.front());
    const bool still = checked.sequence.still();
    const int frames = still ? 1 : frame_count(checked.sequence, session_.scene(), checked.document.params);
    for (const fs::path& path : output_files(checked, {0, frames})) {
      if (std::error_code unknown; fs::exists(path, unknown)) existing.push_back(path);
    }
    files_.confirm_replacing(existing, [this, checked] { start(checked); });
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
}

void ExportDialog::start(batch::ExportJob job) {
  problem_.clear();
  if (session_.demo() == nullptr) session_.document().size = size_;
  run_ = std::make_shared<Run>();
  job.finish_early = &run_->finish_early;
  job.on_status = [run = run_](const batch::ExportStatus& status) {
    const std::scoped_lock lock(run->mutex);
    run->status = status;
  };
  outcome_ = session_.engine().lend_device([run = run_, job = std::move(job)](const Device& device) {
    run->result = export_document(device, job, run->progress);
  });
}

void ExportDialog::cancel() {
  if (run_) run_->progress.cancel();
}

void ExportDialog::update() {
  if (!run_ && generation_ != session_.generation()) shown_ = false;  // it was about another document
  if (!run_ || !is_ready(outcome_)) return;
  const std::shared_ptr<Run> run = std::exchange(run_, nullptr);
  try {
    outcome_.get();
    shown_ = false;
    announce_(summary(run->result, run->clock.ms() / 1000));
  } catch (const Cancelled&) {
    problem_ = run->status.frame > 0 && !batch::is_video(bare_path(path_))
                   ? "Cancelled. The frames that were finished stay."
                   : "";
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
}

void ExportDialog::draw_progress() {
  std::unique_lock lock(run_->mutex);
  const batch::ExportStatus status = run_->status;
  lock.unlock();
  dim_paragraph(bare_path(path_));
  ImGui::ProgressBar(run_->progress.share(), {-FLT_MIN, em(0.5F)}, "");
  text(run_->progress.cancelled() ? "Cancelling" : progress_text(status));
  text_at_right(formatted("{:.0f} s", run_->clock.ms() / 1000));
  const std::optional<int> answer = dialog_buttons({"Finish now", "Cancel"}, false);
  if (answer == 0) run_->finish_early = true;
  if (answer == 1) cancel();
}

void ExportDialog::draw() {
  heading(run_ ? "Exporting" : "Export");
  run_ ? draw_progress() : draw_form();
}

}  // namespace lucida::viewer
