#include "app/viewer/widgets/code_keys.h"

#include <ranges>

#include <imgui.h>
#include <imgui_internal.h>

namespace lucida::viewer {
namespace {

using Motion = CodeBuffer::Motion;

/// The modifiers that were down when this frame's key was pressed. In a slow frame they may be up again.
ImGuiKeyChord modifiers() {
  const ImGuiKeyChord down = ImGui::GetIO().KeyMods;
  ImGuiKeyChord released = 0;
  for (const ImGuiInputEvent& event : std::views::reverse(GImGui->InputEventsTrail)) {
    if (event.Type != ImGuiInputEventType_Key) continue;
    if (!event.Key.Down) released |= event.Key.Key & ImGuiMod_Mask_;
    if (event.Key.Down && ImGui::IsNamedKey(event.Key.Key) && !ImGui::IsLRModKey(event.Key.Key))
      return down | released;
  }
  return down;
}

bool held(ImGuiKeyChord modifier) { return (modifiers() & modifier) != 0; }

/// With exactly these modifiers, and again while it is held.
bool chord_pressed(ImGuiKeyChord chord) {
  return ImGui::IsKeyPressed(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_)) &&
         modifiers() == (chord & ImGuiMod_Mask_);
}

/// Without a selection, it takes the cursor's line.
void copy_code(CodeBuffer& buffer) {
  if (buffer.selection().empty()) buffer.select_line();
  ImGui::SetClipboardText(std::string(buffer.selection()).c_str());
}

bool apply_moves(CodeBuffer& buffer, int lines_per_page) {
  const bool control = held(ImGuiMod_Ctrl);
  const std::pair<ImGuiKey, Motion> motions[] = {
      {ImGuiKey_LeftArrow, control ? Motion::kWordLeft : Motion::kLeft},
      {ImGuiKey_RightArrow, control ? Motion::kWordRight : Motion::kRight},
      {ImGuiKey_Home, control ? Motion::kTextStart : Motion::kLineStart},
      {ImGuiKey_End, control ? Motion::kTextEnd : Motion::kLineEnd}};
  const std::pair<ImGuiKey, int> steps[] = {{ImGuiKey_UpArrow, -1},
                                            {ImGuiKey_DownArrow, 1},
                                            {ImGuiKey_PageUp, -lines_per_page},
                                            {ImGuiKey_PageDown, lines_per_page}};
  bool moved = false;
  for (const auto& [key, motion] : motions) {
    if (!ImGui::IsKeyPressed(key)) continue;
    buffer.move(motion, held(ImGuiMod_Shift));
    moved = true;
  }
  for (const auto& [key, lines] : steps) {
    if (!ImGui::IsKeyPressed(key)) continue;
    buffer.move_lines(lines, held(ImGuiMod_Shift));
    moved = true;
  }
  return moved;
}

void apply_edits(CodeBuffer& buffer) {
  ImGuiIO& io = ImGui::GetIO();
  const bool control = held(ImGuiMod_Ctrl);
  if (chord_pressed(ImGuiMod_Ctrl | ImGuiKey_X) || chord_pressed(ImGuiMod_Shift | ImGuiKey_Delete)) {
    copy_code(buffer);
    buffer.paste("");
  } else if (ImGui::IsKeyPressed(ImGuiKey_Delete)) {
    buffer.erase(control ? Motion::kWordRight : Motion::kRight);
  }
  if (chord_pressed(ImGuiMod_Ctrl | ImGuiKey_V) || chord_pressed(ImGuiMod_Shift | ImGuiKey_Insert)) {
    const char* pasted = ImGui::GetClipboardText();
    if (pasted != nullptr && *pasted != 0) buffer.paste(pasted);
  }
  if (ImGui::IsKeyPressed(ImGuiKey_Backspace)) buffer.erase(control ? Motion::kWordLeft : Motion::kLeft);
  if (!control && (ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter)))
    buffer.new_line();
  if (chord_pressed(ImGuiKey_Tab)) buffer.indent();
  if (chord_pressed(ImGuiMod_Shift | ImGuiKey_Tab)) buffer.unindent();
  if (chord_pressed(ImGuiMod_Ctrl | ImGuiKey_Slash)) buffer.toggle_comment();
  if (chord_pressed(ImGuiMod_Ctrl | ImGuiKey_Z)) buffer.undo();
  if (chord_pressed(ImGuiMod_Ctrl | ImGuiKey_Y) || chord_pressed(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z))
    buffer.redo();
  for (const ImWchar typed : io.InputQueueCharacters) {
    char bytes[5] = {};
    ImTextCharToUtf8(bytes, typed);
    if (typed >= ' ' && typed != 0x7f) buffer.type(bytes);
  }
  io.InputQueueCharacters.clear();
}

}  // namespace

bool apply_code_keys(CodeBuffer& buffer, bool read_only, int lines_per_page) {
  const std::size_t revision = buffer.revision();
  if (chord_pressed(ImGuiMod_Ctrl | ImGuiKey_A)) buffer.select_all();
  if (chord_pressed(ImGuiMod_Ctrl | ImGuiKey_C) || chord_pressed(ImGuiMod_Ctrl | ImGuiKey_Insert))
    copy_code(buffer);
  const bool moved = apply_moves(buffer, lines_per_page);
  if (!read_only) apply_edits(buffer);
  return moved || buffer.revision() != revision;
}

}  // namespace lucida::viewer
