#include "app/viewer/files/export_dialog.h"

#include <algorithm>
#include <array>

#include "app/base/file_bytes.h"
#include "app/project/portable.h"
#include "app/viewer/widgets/gui.h"
#include "app/viewer/widgets/param_widgets.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"
#include "kernels/denoise/oidn_library.h"

namespace lucida::viewer {
namespace {

namespace fs = std::filesystem;

constexpr ivec2 k4k{3840, 2160};
constexpr int kMostTurntableFrames = 10000;

std::vector<Param> form_params() {
  return {&render::Settings::Render::spp,     &render::Settings::Render::seconds,
          &render::Settings::Render::denoise, &render::Settings::Render::transparent,
          &render::Settings::Render::layers,  &render::Settings::Scene::fps};
}

struct Quality {
  const char* name;
  int samples;
  double seconds;
};
constexpr std::array<Quality, 3> kQualities = {{{"Draft", 16, 5}, {"Clean", 256, 20}, {"Best", 4096, 0}}};
constexpr const Quality& kUsualQuality = kQualities[1];

struct Format {
  const char* name;
  const char* extension;
  const char* help;
};
constexpr std::array<Format, 3> kFormats = {{
    {"PNG", ".png", "As on the screen, without loss. Opening it brings the scene back."},
    {"JPEG", ".jpg", "As on the screen, and small. It has no transparency and keeps no settings."},
    {"EXR", ".exr", "Linear radiance without exposure or tone mapping. Opening it brings the scene back."},
}};

/// Empty unless it is one that can be written.
std::string format_of(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".jpeg") return ".jpg";
  return extension == ".png" || extension == ".jpg" || extension == ".exr" || extension == ".pfm" ? extension
                                                                                                  : "";
}

std::string with_format(const std::string& path, const char* extension) {
  return format_of(path).empty() ? path + extension : fs::path(path).replace_extension(extension).string();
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
  const std::string frame =
      status.frames > 1 ? formatted("Frame {} of {}: ", status.frame + 1, status.frames) : "";
  if (status.stage == batch::ExportStatus::Stage::kLoading) return frame + "Preparing";
  if (status.stage == batch::ExportStatus::Stage::kFinishing) return frame + "Finishing and writing";
  return frame + counted(status.samples, "sample") + " a pixel";
}

std::string summary(const batch::ExportResult& result, double seconds) {
  const std::string what = result.frames > 1 ? formatted("{} frames, from ", result.frames) : "";
  std::string news =
      formatted("Saved {}{}\n{} x {}, {} a pixel, in {} s", what,
                result.outputs.empty() ? "nothing" : result.outputs.front().string(), result.size.x,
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
  size_ = document.size.x > 0 ? document.size : k4k;
  if (std::exchange(generation_, session_.generation()) != session_.generation()) {
    path_ = files_.suggested_path(".png").string();
    sequence_ = {};
    settings_ = {};
    settings_.set(&render::Settings::Render::spp, kUsualQuality.samples, Params::kDefault);
    settings_.set(&render::Settings::Render::seconds, kUsualQuality.seconds, Params::kDefault);
    settings_.set(&render::Settings::Render::denoise, best_denoiser(), Params::kDefault);
  }
  for (const Param param : form_params()) {
    // A saved project names the fast denoiser even if its author never chose it.
    const ParamValue& value = document.params.value(param);
    if (document.params.is_set(param) && value != ParamValue("fast")) settings_.set_value(param, value);
  }
}

void ExportDialog::draw_file_rows() {
  form_label("File", "The folder must exist. Frames get their numbers added, or in place of ####.");
  const float browse_width = em(5.5F);
  ImGui::SetNextItemWidth(-browse_width - ImGui::GetStyle().ItemSpacing.x);
  if (std::exchange(focus_path_, false)) ImGui::SetKeyboardFocusHere();
  text_box("##path", path_, "", ImGuiInputTextFlags_AutoSelectAll);
  ImGui::SameLine();
  if (ImGui::Button("Browse...", {-FLT_MIN, 0})) {
    files_.browse({"Export to",
                   "Choose",
                   {".png", ".jpg", ".jpeg", ".exr"},
                   bare_path(path_),
                   [this](const std::string& path) { path_ = path; }});
  }
  form_label("Format", "It follows the name's ending.");
  const std::string current = format_of(bare_path(path_));
  ButtonRow row(kFormats.size());
  for (const Format& format : kFormats) {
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
  const std::array<std::pair<const char*, ivec2>, 5> sizes = {{{"HD", {1920, 1080}},
                                                               {"4K", k4k},
                                                               {"8K", {7680, 4320}},
                                                               {"Square", {2160, 2160}},
                                                               {"Window", window_size_}}};
  ButtonRow row(sizes.size());
  for (const auto& [name, size] : sizes) {
    if (row.button(name, size == size_, formatted("{} x {}", size.x, size.y))) size_ = size;
  }
}

void ExportDialog::draw_quality_row() {
  form_label("Quality", "Each picture ends at the sample limit or the time limit, whichever comes first.");
  ButtonRow row(kQualities.size());
  for (const Quality& quality : kQualities) {
    const bool chosen = settings_[&render::Settings::Render::spp] == quality.samples &&
                        settings_[&render::Settings::Render::seconds] == quality.seconds;
    if (!row.button(quality.name, chosen, "")) continue;
    settings_.set(&render::Settings::Render::spp, quality.samples);
    settings_.set(&render::Settings::Render::seconds, quality.seconds);
  }
}

void ExportDialog::draw_sequence_rows() {
  using enum batch::Sequence::Kind;
  const bool animated = has_clips(session_.scene());
  if (!animated && sequence_.kind == kAnimation) sequence_.kind = kStill;
  form_label("Render", "One picture, or numbered frames.");
  ButtonRow row(animated ? 3 : 2);
  if (row.button("Still", sequence_.kind == kStill, "One picture.")) sequence_.kind = kStill;
  if (row.button("Turntable", sequence_.kind == kTurntable, "One turn about the camera's target."))
    sequence_.kind = kTurntable;
  if (animated && row.button("Animation", sequence_.kind == kAnimation, "The timeline, once through."))
    sequence_.kind = kAnimation;
  if (sequence_.kind == kTurntable) {
    form_label("Frames", "For the whole turn.");
    ImGui::InputInt("##frames", &sequence_.turntable_frames, 0);
    sequence_.turntable_frames = std::clamp(sequence_.turntable_frames, 1, kMostTurntableFrames);
  } else if (sequence_.kind == kAnimation) {
    draw_param_row(settings_, &render::Settings::Scene::fps, 0.1);
  }
}

void ExportDialog::draw_form() {
  const bool scene = session_.demo() == nullptr && session_.loaded();
  if (!scene) sequence_ = {};
  const std::string format = format_of(bare_path(path_));
  if (const Form form("export"); form) {
    draw_file_rows();
    draw_size_row();
    if (scene) draw_sequence_rows();
    draw_quality_row();
    draw_param_row(settings_, &render::Settings::Render::spp);
    draw_param_row(settings_, &render::Settings::Render::seconds);
    if (scene) draw_param_row(settings_, &render::Settings::Render::denoise);
    if (scene && format != ".jpg") draw_param_row(settings_, &render::Settings::Render::transparent);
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
                       .sequence = sequence_};
  job.document.size = size_;
  for (const Param param : form_params()) job.document.params.set_value(param, settings_.value(param));
  if (!settings_.is_set(&render::Settings::Scene::fps))
    job.document.params.reset(&render::Settings::Scene::fps);
  if (format == ".jpg") job.document.params.reset(&render::Settings::Render::transparent);
  if (format != ".exr") job.document.params.reset(&render::Settings::Render::layers);
  return job;
}

void ExportDialog::check_and_start() {
  try {
    batch::ExportJob checked = job();
    std::vector<fs::path> existing;
    const bool still = sequence_.kind == batch::Sequence::Kind::kStill;
    const int frames = still ? 1 : frame_count(sequence_, session_.scene(), checked.document.params);
    for (int frame = 0; frame < frames; ++frame) {
      const fs::path path =
          still ? checked.outputs.front() : batch::frame_path(checked.outputs.front(), frame);
      if (std::error_code unknown; fs::exists(path, unknown)) existing.push_back(path);
    }
    files_.confirm_replacing(existing, [this, checked] { start(checked); });
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
}

void ExportDialog::start(batch::ExportJob job) {
  problem_.clear();
  session_.document().size = size_;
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
  if (!run_ || outcome_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  const std::shared_ptr<Run> run = std::exchange(run_, nullptr);
  try {
    outcome_.get();
    shown_ = false;
    announce_(summary(run->result, run->clock.ms() / 1000));
  } catch (const Cancelled&) {
    problem_ = run->status.frame > 0 ? "Cancelled. The frames that were finished stay." : "";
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
