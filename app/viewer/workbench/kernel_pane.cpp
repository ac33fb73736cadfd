#include "app/viewer/workbench/kernel_pane.h"

#include <algorithm>

#include "app/lab/live/examples.h"
#include "app/viewer/widgets/gui.h"
#include "app/viewer/workbench/kernel_figures.h"

namespace lucida::viewer {
namespace {

/// A bar that is dragged to change `share` of `length`.
void splitter(const char* id, ImVec2 size, bool sideways, float length, float& share) {
  ImGui::InvisibleButton(id, size);
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  ImGui::SetMouseCursor(sideways ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  ImGui::GetForegroundDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                                ImGui::GetColorU32(kAccentColor) & 0x60ffffffU);
  const ImVec2 moved = ImGui::GetIO().MouseDelta;
  if (ImGui::IsItemActive())
    share = std::clamp(share + (sideways ? -moved.x : moved.y) / length, 0.15F, 0.85F);
}

void draw_listing(CodeEditor& view, const char* id, std::string_view listing) {
  if (view.text() != listing) view.set_text(std::string(listing));
  view.draw(id, ImGui::GetContentRegionAvail(), true);
}

/// Calls `contents` in a child that scrolls, if the tab is the open one.
void tab(const char* name, const std::function<void()>& contents) {
  if (!ImGui::BeginTabItem(name)) return;
  ImGui::BeginChild(name);
  contents();
  ImGui::EndChild();
  ImGui::EndTabItem();
}

}  // namespace

bool KernelPane::takes_saving() const {
  const KernelFile* file = shown() ? lab_.draft()->file() : nullptr;
  return file != nullptr &&
         (file->unsaved() || !lab_.shows_pictures() || (editor_ != nullptr && editor_->focused()));
}

void KernelPane::draw_header(KernelDraft& draft) {
  const KernelFile* file = draft.file();
  const float buttons = em(file != nullptr ? 14.5F : 11);
  ImGui::BeginChild("name", {-buttons, ImGui::GetFrameHeight()});
  ImGui::SetCursorPosY(ImGui::GetStyle().FramePadding.y);
  one_line(draft.source().name() + (file == nullptr ? " (example)" : file->unsaved() ? " (not saved)" : ""));
  if (file != nullptr) tooltip(file->path().string() + "\nSaving it in any editor runs it too.");
  ImGui::EndChild();
  ImGui::SameLine();
  if (file == nullptr) {
    if (accent_button("Edit a copy", {em(6.5F), 0})) lab_.edit_copy(draft.source().path.stem());
  } else {
    ImGui::BeginDisabled(draft.held());
    if (file->unsaved() ? accent_button("Save", {em(4), 0}) : ImGui::Button("Run", {em(4), 0}))
      lab_.save(draft);
    ImGui::EndDisabled();
    tooltip("Ctrl+S saves, compiles and runs it.");
    ImGui::SameLine();
    if (ImGui::Button("Copy path", {em(5.5F), 0})) ImGui::SetClipboardText(file->path().c_str());
  }
  ImGui::SameLine();
  if (ImGui::Button(lab_.shows_pictures() ? "Hide" : "Close", {-FLT_MIN, 0}))
    lab_.shows_pictures() ? void(shows_pictures_code = false) : lab_.close_race();
}

void KernelPane::draw_questions(KernelDraft& draft) {
  if (draft.held()) {
    paragraph("The file that you opened names this kernel. It is code, so it runs only if you say so.",
              kAccentColor);
    if (ImGui::Button("Run this kernel")) lab_.consent();
  }
  if (draft.file() == nullptr || !draft.file()->in_conflict()) return;
  paragraph(
      "Another program has saved this file, and its text is what runs. Whichever you choose, the other is "
      "kept beside it.",
      kAccentColor);
  if (ImGui::Button("Save the panel's text")) lab_.resolve_conflict(draft, true);
  ImGui::SameLine();
  if (ImGui::Button("Load the file's text")) lab_.resolve_conflict(draft, false);
}

void KernelPane::draw_editor(KernelDraft& draft, float height) {
  auto& [generation, editor] = editors_[&draft];
  KernelFile* file = draft.file();
  const std::string& text = file != nullptr ? file->text() : draft.source().text;
  if (std::exchange(generation, draft.generation()) != generation) editor = CodeEditor();
  if (editor.text() != text) editor.set_text(text);
  editor.set_wrapping(true);
  editor_ = &editor;
  std::vector<LineMark> marks;
  if (const SharedProgram& latest = draft.latest(); latest && (file == nullptr || !file->in_conflict())) {
    for (const lab::live::Diagnostic& found : latest->diagnostics)
      marks.push_back(
          {found.line, found.error ? LineMark::Kind::kError : LineMark::Kind::kWarning, found.message});
  }
  ImGui::PushID(&draft);
  if (editor.draw("code", {ImGui::GetContentRegionAvail().x, height}, file == nullptr, marks) &&
      file != nullptr)
    file->edit(editor.text());
  ImGui::PopID();
}

void KernelPane::draw_result(const KernelDraft& draft, const EngineStatus& status) {
  if (const SharedProgram& latest = draft.latest()) {
    if (const std::optional<int> line = draw_diagnostics(*latest)) editor_->go_to(*line);
  }
  if (lab_.shows_pictures()) {
    draw_picture_result(lab_.player(), status);
  } else if (const Attempt* attempt = lab_.race().current()) {
    draw_race_result(*attempt, lab_.rows(status).front(), status.results);
  }
  if (draft.file() == nullptr) return;
  for (const std::filesystem::path& spare : draft.file()->leftovers())
    dim_paragraph("Text that was never saved is in " + spare.filename().string());
}

void KernelPane::draw_headers() {
  const auto headers = lab::live::picture_headers();
  for (std::size_t i = 0; i < headers.size(); ++i) {
    if (i > 0) ImGui::SameLine();
    if (ImGui::RadioButton(std::string(headers[i].first.substr(headers[i].first.find('/') + 1)).c_str(),
                           i == header_index_))
      header_index_ = i;
  }
  draw_listing(header_, "header", headers[header_index_].second);
}

void KernelPane::draw_tabs(KernelDraft& draft, const EngineStatus& status) {
  if (!ImGui::BeginTabBar("figures", ImGuiTabBarFlags_DrawSelectedOverline)) return;
  tab("Result", [&] { draw_result(draft, status); });
  if (const SharedProgram good = draft.good()) {
    tab("Resources", [&] { draw_resources(*good); });
    tab("PTX", [&] { draw_listing(ptx_, "ptx", good->ptx_listing); });
    tab("SASS", [&] { draw_listing(sass_, "sass", draft.sass()); });
  }
  if (lab_.shows_pictures()) {
    tab("Headers", [this] { draw_headers(); });
  } else {
    tab("Block sizes", [&] { draw_sweep(lab_.race(), status.device.is_cuda()); });
    tab("History", [&] {
      const Attempt* chosen = draw_history(lab_.race().attempts(), status.demo);
      if (chosen != nullptr) lab_.bring_back(draft, chosen->program->source.text);
    });
  }
  ImGui::EndTabBar();
}

void KernelPane::draw(Region& area, const EngineStatus& status) {
  if (!shown()) return;
  const float whole = area.size().x;
  const Region pane{{std::round(area.max.x - width_share_ * whole), area.min.y}, area.max};
  area.max.x = pane.min.x;
  ImGui::SetNextWindowPos(pane.min);
  ImGui::SetNextWindowSize(pane.size());
  ImGui::Begin("kernel", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
  const ImVec2 start = ImGui::GetCursorPos();
  ImGui::SetCursorPosX(0);
  splitter("width", {std::max(start.x - 1, 1.0F), std::max(ImGui::GetContentRegionAvail().y, 1.0F)}, true,
           whole, width_share_);
  ImGui::SetCursorPos(start);
  draw_header(*lab_.draft());
  // Its buttons may have closed it.
  if (KernelDraft* draft = lab_.draft()) {
    draw_questions(*draft);
    const ImVec2 room = {std::max(ImGui::GetContentRegionAvail().x, 1.0F),
                         std::max(ImGui::GetContentRegionAvail().y, 1.0F)};
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
    draw_editor(*draft, editor_share_ * room.y);
    splitter("height", {room.x, em(0.5F)}, false, room.y, editor_share_);
    ImGui::PopStyleVar();
    draw_headline(headline_of(lab_, *draft, status));
    draw_tabs(*draft, status);
  }
  ImGui::End();
}

}  // namespace lucida::viewer
