#include "app/viewer/workspace/notices.h"

#include <algorithm>

#include "app/viewer/widgets/gui.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

constexpr double kNewsMs = 6000;
constexpr std::size_t kMostWarnings = 8;

std::string explanation(Fault fault, bool gpu) {
  const std::string kept = " Your scene and edits are kept.";
  if (fault == Fault::kGpuLost)
    return "The GPU has failed, and works again only once Lucida is restarted." + kept;
  if (fault != Fault::kOutOfMemory) return "The picture could not be drawn." + kept;
  return formatted(
      "The {} has run out of memory.{} A smaller window needs less, and closing other programs frees some.",
      gpu ? "GPU" : "computer", kept);
}

void draw_fault(Session& session, Fault fault, const std::string& cause) {
  const bool gpu = session.device() != Device().id();
  paragraph(explanation(fault, gpu));
  paragraph(cause, kBadColor);
  const bool enter = ImGui::IsKeyPressed(ImGuiKey_Enter, false) && !ImGui::GetIO().WantTextInput &&
                     !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (gpu && (accent_button("Use the CPU") || enter)) session.set_device(Device().id());
  if (fault == Fault::kGpuLost) return;
  if (gpu) ImGui::SameLine();
  if (ImGui::Button("Try again") || (enter && !gpu)) session.retry();
}

void draw_loading(Session& session) {
  one_line("Loading " + session.loading());
  ImGui::ProgressBar(session.loading_share(), {-em(5.5F), ImGui::GetFrameHeight()}, "");
  ImGui::SameLine();
  if (ImGui::Button("Cancel", {-FLT_MIN, 0})) session.cancel_loading();
}

std::string joined(const std::vector<std::string>& warnings) {
  std::string lines;
  for (std::size_t i = 0; i < std::min(warnings.size(), kMostWarnings); ++i)
    lines += (i > 0 ? "\n" : "") + warnings[i];
  return warnings.size() > kMostWarnings
             ? formatted("{}\nand {} more", lines, warnings.size() - kMostWarnings)
             : lines;
}

}  // namespace

void Notices::announce(std::string news) {
  news_ = std::move(news);
  news_age_ = {};
}

bool Notices::dismiss(Session& session) {
  if (!session.loading().empty()) {
    session.cancel_loading();
    return true;
  }
  const bool any = !session.problem().empty() || !session.warnings().empty();
  session.report("");
  session.warnings().clear();
  return any;
}

void Notices::draw(Session& session, const EngineStatus& status, const Screen& screen, const Region& area) {
  if (news_age_.ms() > kNewsMs) news_.clear();
  const bool loading = !session.loading().empty();
  const bool fault = status.fault != Fault::kNoFault || !screen.failure().empty();
  const std::string warnings = joined(session.warnings());
  float width = fault ? em(32) : loading ? em(20) : 0;
  for (const std::string* message : {&std::as_const(news_), &warnings, &status.error, &session.problem()}) {
    width = std::max(width, ImGui::CalcTextSize(message->c_str()).x);
  }
  if (width == 0) return;
  begin_card("notices", area, 1, std::min(width + em(2), em(46)));
  if (loading) draw_loading(session);
  if (!news_.empty()) paragraph(news_);
  if (fault) {
    draw_fault(session, status.fault, status.fault != Fault::kNoFault ? status.error : screen.failure());
  } else if (!status.error.empty()) {
    paragraph(status.error, kBadColor);
  }
  if (!warnings.empty()) paragraph(warnings, kAccentColor);
  if (!session.problem().empty()) paragraph(session.problem(), kBadColor);
  if (!loading && !(warnings.empty() && session.problem().empty()) && ImGui::Button("Dismiss"))
    dismiss(session);
  ImGui::End();
}

}  // namespace lucida::viewer
