#include "app/viewer/widgets/fonts.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <set>
#include <string>

#include <imgui.h>
#include <imgui_internal.h>

#include "app/viewer/session/background.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

constexpr float kFontSize = 15;

struct Search {
  std::set<ImWchar> wanted;
  std::set<ImWchar> asked;
  std::set<std::string> loaded;
  Background<std::string> match;
};

Search& search() {
  static Search state;
  return state;
}

/// Empty if fontconfig is not installed.
std::string font_file_with(ImWchar character) {
  const std::string command = formatted(
      "fc-match --format=%{{file}} sans-serif:scalable=true:color=false:charset={:x} 2>/dev/null", character);
  std::FILE* output = popen(command.c_str(), "re");  // NOLINT(bugprone-command-processor): our own words only
  if (output == nullptr) return "";
  std::array<char, 4096> path{};
  const std::size_t length = std::fread(path.data(), 1, path.size(), output);
  pclose(output);
  return {path.data(), length};
}

bool add_font(const std::string& path, bool merge) {
  ImFontConfig config;
  config.MergeMode = merge;
  config.Flags = ImFontFlags_NoLoadError;
  return std::ifstream(path) && search().loaded.insert(path).second &&
         ImGui::GetIO().Fonts->AddFontFromFileTTF(path.c_str(), kFontSize, &config) != nullptr;
}

ImFont& font() { return *ImGui::GetIO().Fonts->Fonts[0]; }

}  // namespace

void load_font() {
  // Where Debian, Fedora and Arch keep their usual sans-serif faces.
  for (const char* path :
       {"/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
        "/usr/share/fonts/google-noto/NotoSans-Regular.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
        "/usr/share/fonts/liberation-sans/LiberationSans-Regular.ttf",
        "/usr/share/fonts/noto/NotoSans-Regular.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf"}) {
    if (add_font(path, false)) return;
  }
  ImFontConfig config;
  config.SizePixels = kFontSize;
  ImGui::GetIO().Fonts->AddFontDefault(&config);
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
  if (const std::optional<std::string> path = state.match.poll()) {
    const bool readable = path->ends_with(".ttf") || path->ends_with(".otf") || path->ends_with(".ttc");
    // The sizes in use remember which glyphs they did not find.
    if (readable && add_font(*path, true)) ImFontAtlasFontDiscardBakes(ImGui::GetIO().Fonts, &font(), 0);
    return true;
  }
  while (!state.match.busy() && !state.wanted.empty()) {
    const ImWchar character = state.wanted.extract(state.wanted.begin()).value();
    if (font().IsGlyphInFont(character)) continue;
    state.match.request([character](Progress&) { return font_file_with(character); });
  }
  return state.match.busy();
}

}  // namespace lucida::viewer
