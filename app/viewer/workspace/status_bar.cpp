#include "app/viewer/workspace/status_bar.h"

#include <algorithm>

#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

struct Phase {
  std::string words;
  double share = 0;
};

Phase phase_of(const Session& session, const EngineStatus& status) {
  if (!session.loading().empty()) return {"Loading", session.loading_share()};
  if (status.activity == Activity::kLent) return {"Exporting"};
  if (status.activity == Activity::kPreparing) return {"Preparing"};
  if (status.activity == Activity::kBenchmarking) return {"Timing variants"};
  if (!status.error.empty()) return {"Stopped"};
  if (!has_picture(session.demo())) return {counted(status.results.size(), "variant"), 1};
  if (session.kernel_idle(status.device)) return {"Not running"};
  if (status.divider > 1) return {formatted("Preview at 1/{} detail", status.divider)};
  if (!status.progressive) return {"Drawn in " + rounded(status.stats.render_ms) + " ms", 1};
  if (status.activity == Activity::kFinishing) return {"Denoising", status.finishing};
  if (status.activity == Activity::kIdle) {
    return {formatted("{}: {} in {} s", status.stats.converged ? "Converged" : "Done",
                      counted(status.stats.samples, "sample"), rounded(status.stats.render_ms / 1000)),
            1};
  }
  const Params& params = session.document().params;
  const double seconds = params[&render::Settings::Render::seconds];
  return {formatted("{} / {}", with_commas(status.stats.samples),
                    counted(params[&render::Settings::Render::spp], "sample")),
          std::max(status.stats.samples / static_cast<double>(params[&render::Settings::Render::spp]),
                   seconds > 0 ? status.stats.render_ms / 1000 / seconds : 0)};
}

}  // namespace

float status_bar_height() { return ImGui::GetFrameHeight(); }

void draw_status_bar(const Session& session, const EngineStatus& status, const Screen& screen) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({0, size.y - status_bar_height()});
  ImGui::SetNextWindowSize({size.x, status_bar_height()});
  const ImGuiStyle& style = ImGui::GetStyle();
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {style.WindowPadding.x, style.FramePadding.y});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {0, 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, style.Colors[ImGuiCol_MenuBarBg]);
  ImGui::Begin("status", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs |
                   ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(2);
  const Phase phase = phase_of(session, status);
  ImGui::SetCursorPosY((status_bar_height() - em(0.35F)) / 2);
  ImGui::ProgressBar(static_cast<float>(phase.share), {em(7), em(0.35F)}, "");
  ImGui::SetCursorPos({style.WindowPadding.x + em(7.7F), style.FramePadding.y});
  text(phase.words);
  std::string where = session.device();
  if (const auto& frame = screen.frame()) {
    where = formatted("{} x {}     {}", frame->full_size.x, frame->full_size.y, where);
    if (frame->device().is_cuda()) where += std::string(", ") + display_path_name(screen.presenter().path());
  }
  text_at_right(where);
  ImGui::End();
}

}  // namespace lucida::viewer
