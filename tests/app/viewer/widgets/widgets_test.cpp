// The font and the number fields, under ImGui without a window.
#include <filesystem>

#include <gmock/gmock.h>
#include <imgui_internal.h>

#include "app/viewer/widgets/fonts.h"
#include "app/viewer/widgets/param_widgets.h"
#include "tests/app/viewer/widgets/imgui_fixture.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"

namespace lucida::viewer {
namespace {

class Widgets : public WithImGui {
 protected:
  /// Draws the value's field, and returns the text in it. `inspect` runs while that is the last item.
  static std::string field(
      const ParamSpec& spec, const ParamValue& value, const std::function<void()>& inspect = [] {}) {
    ImGui::NewFrame();
    ImGui::SetNextWindowSize({400, 300});
    ImGui::Begin("page");
    ImGui::LogToBuffer();
    ImGui::SetNextItemWidth(210);
    edit_value(spec, value);
    std::string text = ImGui::GetCurrentContext()->LogBuffer.c_str();
    inspect();
    ImGui::LogFinish();
    ImGui::End();
    ImGui::Render();
    return text;
  }
};

TEST_F(Widgets, NoNumberHasAnExponent) {
  EXPECT_THAT(field({.type = ParamType::kVec3}, vec3(10234.4F, 0.00005F, -3e-9F)),
              testing::ContainsRegex(R"(\{ 10234 \}.*\{ 0\.00005 \}.*\{ 0 \})"));
  EXPECT_THAT(field({}, 2.5e7), testing::HasSubstr(" 25000000 "));
  EXPECT_THAT(field({.min = 0, .max = 1e7, .logarithmic = true}, 1e6), testing::HasSubstr("1000000"));
}

TEST_F(Widgets, NoSlidersHandleCoversItsDigits) {
  constexpr ImU32 kHandle = IM_COL32(255, 0, 255, 255);
  for (const ImGuiCol slot : {ImGuiCol_SliderGrab, ImGuiCol_CheckMark})
    ImGui::GetStyle().Colors[slot] = ImColor(kHandle);
  ImGui::GetStyle().FramePadding.y = 4;
  field({.min = -1, .max = 1}, 0.01234, [] {
    float digits_bottom = 0;
    float handle_top = kInfinity;
    for (const ImDrawVert& vertex : ImGui::GetWindowDrawList()->VtxBuffer) {
      if (vertex.col == kHandle) handle_top = std::min(handle_top, vertex.pos.y);
      if (vertex.col == ImGui::GetColorU32(ImGuiCol_Text))
        digits_bottom = std::max(digits_bottom, vertex.pos.y);
    }
    EXPECT_GT(digits_bottom, ImGui::GetItemRectMin().y);
    EXPECT_GE(handle_top, digits_bottom);
    EXPECT_LT(handle_top, ImGui::GetItemRectMax().y);
  });
}

TEST_F(Widgets, TheFontHasLatinGreekAndCyrillicAndTheHostAddsOtherScripts) {
  constexpr ImWchar kAlef = 0x5d0;
  ImFont& font = *ImGui::GetIO().Fonts->Fonts[0];
  for (const ImWchar letter : u"őΩЖ×°") EXPECT_TRUE(letter == 0 || font.IsGlyphInFont(letter)) << letter;
  ASSERT_FALSE(font.IsGlyphInFont(kAlef));
  if (!std::filesystem::exists("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"))
    GTEST_SKIP() << "DejaVu Sans, which has Hebrew, is not installed";
  const test::TempFolder cache;
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  // No font has the second character, which Unicode keeps unassigned.
  want_glyphs("\u05d0\ufdd0");
  EXPECT_TRUE(test::eventually([] { return !add_wanted_font(); }));
  unsetenv("XDG_CACHE_HOME");
  EXPECT_TRUE(font.IsGlyphInFont(kAlef));
}

}  // namespace
}  // namespace lucida::viewer
