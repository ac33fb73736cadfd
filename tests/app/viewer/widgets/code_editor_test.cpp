// The code editor under the mouse and the keyboard.
#include "app/viewer/widgets/code_editor.h"

#include "tests/app/viewer/widgets/imgui_fixture.h"

namespace lucida::viewer {
namespace {

class CodeWidget : public WithImGui {
 protected:
  /// Until ImGui has taken all input, and its scrolling has settled.
  void settle() {
    for (int frames = 0; frames < 3 || !GImGui->InputEventsQueue.empty(); ++frames) {
      ImGui::NewFrame();
      ImGui::SetNextWindowPos({0, 0});
      ImGui::SetNextWindowSize({400, 300});
      ImGui::Begin("page", nullptr, ImGuiWindowFlags_NoDecoration);
      changed |= editor.draw("code", {0, 0}, read_only, marks);
      child = ImGui::GetCurrentWindow()->DC.ChildWindows[0];
      ImGui::End();
      ImGui::Render();
    }
  }

  void drag(ImVec2 from, ImVec2 to) {
    settle();
    ImGuiIO& io = ImGui::GetIO();
    for (const bool down : {true, false}) {
      io.AddMousePosEvent(down ? from.x : to.x, down ? from.y : to.y);
      settle();
      io.AddMouseButtonEvent(ImGuiMouseButton_Left, down);
    }
    settle();
  }

  void press(ImGuiKeyChord chord) {
    for (const bool down : {true, false}) {
      for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift})
        ImGui::GetIO().AddKeyEvent(modifier, down && (chord & modifier) != 0);
      ImGui::GetIO().AddKeyEvent(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), down);
      settle();
    }
  }

  /// The key goes down and its modifier up between two frames.
  void press_hastily(ImGuiKey modifier, ImGuiKey key) {
    ImGuiIO& io = ImGui::GetIO();
    io.AddKeyEvent(modifier, true);
    settle();
    io.AddKeyEvent(key, true);
    io.AddKeyEvent(modifier, false);
    io.AddKeyEvent(key, false);
    settle();
  }

  void type(const char* words) {
    ImGui::GetIO().AddInputCharactersUTF8(words);
    settle();
  }

  CodeEditor editor;
  std::vector<LineMark> marks;
  bool read_only = false;
  bool changed = false;
  const ImGuiWindow* child = nullptr;
};

TEST_F(CodeWidget, HasTheKeyboardFromAClickUntilEscape) {
  editor.set_text("if (a) {\r\n}");
  type("lost");
  EXPECT_FALSE(changed || ImGui::GetIO().WantTextInput);
  drag({300, 20}, {300, 20});
  EXPECT_TRUE(editor.focused() && ImGui::GetIO().WantTextInput);
  press(ImGuiKey_Enter);
  type("β = 1;");
  press_hastily(ImGuiMod_Shift, ImGuiKey_Home);
  press_hastily(ImGuiMod_Ctrl, ImGuiKey_X);
  press(ImGuiKey_Tab);
  press(ImGuiMod_Ctrl | ImGuiKey_V);
  press(ImGuiMod_Ctrl | ImGuiKey_S);
  EXPECT_EQ(editor.text(), "if (a) {\r\n    β = 1;\r\n}");
  EXPECT_TRUE(changed);
  press(ImGuiMod_Ctrl | ImGuiKey_Z);
  EXPECT_EQ(editor.text(), "if (a) {\r\n    \r\n}");
  press(ImGuiKey_Escape);
  EXPECT_FALSE(editor.focused() || ImGui::GetIO().WantTextInput);
}

TEST_F(CodeWidget, ReadOnlyTextIsSelectedAcrossAMessageAndCopiedButNeverChanged) {
  editor.set_text("one\ntwo\nthree");
  marks = {{1, LineMark::Kind::kError, "a message of\ntwo rows"}, {99, LineMark::Kind::kWarning, "beyond"}};
  read_only = true;
  drag({300, 20}, {300, 68});
  press(ImGuiMod_Ctrl | ImGuiKey_C);
  EXPECT_STREQ(ImGui::GetClipboardText(), "\ntwo");
  type("x");
  for (const ImGuiKeyChord chord : {+ImGuiKey_Delete, +ImGuiKey_Tab, ImGuiMod_Ctrl | ImGuiKey_X})
    press(chord);
  EXPECT_FALSE(changed);
}

TEST_F(CodeWidget, FoldsLongLinesBetweenWordsAndFindsThemUnderThePointer) {
  const std::string first(30, 'a');
  const std::string second(30, 'b');
  editor.set_text(first + " " + second + "\nnext");
  editor.set_wrapping(true);
  drag({45, 36}, {370, 36});
  press(ImGuiMod_Ctrl | ImGuiKey_C);
  EXPECT_EQ(ImGui::GetClipboardText(), second);
  EXPECT_EQ(child->ScrollMax.x, 0);
}

TEST_F(CodeWidget, ScrollsToTheCursorAndDrawsOnlyWhatIsInView) {
  std::string text;
  for (int line = 0; line < 20000; ++line) text += std::string(200, 'x') + '\n';
  editor.set_text(text);
  editor.go_to(10000);
  settle();
  EXPECT_NEAR(child->Scroll.y / child->ScrollMax.y, 0.5, 0.001);
  EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 6000);
  drag({100, 100}, {100, 100});
  press(ImGuiKey_End);
  EXPECT_EQ(child->Scroll.x, child->ScrollMax.x);
  EXPECT_GT(child->Scroll.x, 0);
}

}  // namespace
}  // namespace lucida::viewer
