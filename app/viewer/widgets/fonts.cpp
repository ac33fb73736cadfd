#include "app/viewer/widgets/fonts.h"

#include <algorithm>
#include <array>
#include <set>

#include <imgui.h>
#include <imgui_internal.h>

#include "app/viewer/session/background.h"
#include "app/viewer/widgets/system_fonts.h"
#include "plex_sans.h"

namespace lucida::viewer {
namespace {

/// In pixels. ImGui fits a font's whole line into its size, and Plex's line is 1.3 em.
constexpr float kLineHeight = 15;
constexpr float kPlexSize = 13.5F * 1.3F;

struct Search {
  std::set<ImWchar> wanted;
  std::set<ImWchar> asked;
  std::set<FontFace> loaded;
  enum class Code { kUnwanted, kWanted, kSought, kSettled } code = Code::kUnwanted;
  /// Only the thread of `match` uses it.
  std::optional<SystemFonts> installed;
  Background<FontFace> match;

  const SystemFonts& fonts() { return installed ? *installed : installed.emplace(); }
};

Search& search() {
  static Search state;
  return state;
}

bool add_font(const FontFace& face, bool merge) {
  ImFontConfig config;
  config.MergeMode = merge;
  config.FontNo = face.index;
  config.Flags = ImFontFlags_NoLoadError;
  return !face.path.empty() &&
         ImGui::GetIO().Fonts->AddFontFromFileTTF(face.path.c_str(), kPlexSize, &config) != nullptr;
}

/// ImGui merges into its last font, and the interface's is the first.
bool merge_font(const FontFace& face) {
  ImVector<ImFont*>& fonts = ImGui::GetIO().Fonts->Fonts;
  std::swap(fonts.front(), fonts.back());
  const bool merged = search().loaded.insert(face).second && add_font(face, true);
  std::swap(fonts.front(), fonts.back());
  return merged;
}

ImFont& font() { return *ImGui::GetIO().Fonts->Fonts[0]; }

}  // namespace

/// The first copy gives only the line's height, and the second the letters, which are larger.
void load_font() {
  static constexpr std::array<ImWchar, 3> kEveryLetter = {1, IM_UNICODE_CODEPOINT_MAX, 0};
  for (const bool letters : {false, true}) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.MergeMode = letters;
    config.GlyphExcludeRanges = letters ? nullptr : kEveryLetter.data();
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(plex_sans, sizeof(plex_sans) - 1,
                                               letters ? kPlexSize : kLineHeight, &config);
  }
  ImGui::GetIO().Fonts->AddFontDefault();
}

void push_code_font() {
  if (search().code == Search::Code::kUnwanted) search().code = Search::Code::kWanted;
  const ImVector<ImFont*>& fonts = ImGui::GetIO().Fonts->Fonts;
  // ImGui's own is drawn on a grid of pixels, and is sharp only at its size.
  ImGui::PushFont(fonts.back(), fonts.size() > 2 ? kLineHeight : fonts.back()->LegacySize);
}

void want_glyphs(std::string_view words) {
  if (std::ranges::all_of(words, [](unsigned char byte) { return byte < 0x80; })) return;
  while (!words.empty()) {
    unsigned character = 0;
    words.remove_prefix(ImTextCharFromUtf8(&character, words.data(), words.data() + words.size()));
    const auto wide = static_cast<ImWchar>(character);
    if (character >= 0x80 && search().asked.insert(wide).second) search().wanted.insert(wide);
  }
}

bool add_wanted_font() {
  Search& state = search();
  if (const std::optional<FontFace> face = state.match.poll()) {
    if (state.code == Search::Code::kSought) {
      state.code = Search::Code::kSettled;
      add_font(*face, false);
    } else if (merge_font(*face)) {
      // The sizes in use remember which glyphs they did not find.
      ImFontAtlasFontDiscardBakes(ImGui::GetIO().Fonts, &font(), 0);
    }
    return true;
  }
  if (!state.match.busy() && state.code == Search::Code::kWanted) {
    state.code = Search::Code::kSought;
    state.match.request([&state](Progress&) { return state.fonts().monospaced_face(); });
  }
  while (!state.match.busy() && !state.wanted.empty()) {
    const ImWchar character = state.wanted.extract(state.wanted.begin()).value();
    if (font().IsGlyphInFont(character)) continue;
    state.match.request([&state, character](Progress&) { return state.fonts().face_with(character); });
  }
  return state.match.busy();
}

}  // namespace lucida::viewer
