#include "app/viewer/widgets/system_fonts.h"

#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

/// The library's own default lies in the environment that it was built in, which a packaged program lacks.
/// The cache is apart from the host's, whose fontconfig may be of another version.
constexpr const char* kFontConfiguration = R"(<fontconfig>
  <cachedir prefix="xdg">lucida/fonts</cachedir>
  <dir>/usr/share/fonts</dir>
  <dir prefix="xdg">fonts</dir>
  <include ignore_missing="yes">/etc/fonts/fonts.conf</include>
</fontconfig>)";

const FcChar8* fc_text(const char* text) { return reinterpret_cast<const FcChar8*>(text); }

}  // namespace

SystemFonts::SystemFonts() : config_(FcConfigCreate(), FcConfigDestroy) {
  FcConfigParseAndLoadFromMemory(config_.get(), fc_text(kFontConfiguration), FcFalse);
  FcConfigBuildFonts(config_.get());
}

FontFace SystemFonts::face_with(char32_t character) const { return match("sans-serif", character, false); }

FontFace SystemFonts::monospaced_face() const {
  return match("IBM Plex Mono,DejaVu Sans Mono,Liberation Mono,monospace", '{', true);
}

FontFace SystemFonts::match(const char* families, char32_t character, bool monospaced) const {
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  const std::string name =
      formatted("{}:weight=80:slant=0:width=100:fontwrapper=SFNT:outline=true:color=false:charset={:x}",
                families, static_cast<unsigned>(character));
  const Pattern wanted(FcNameParse(fc_text(name.c_str())), FcPatternDestroy);
  FcConfigSubstitute(config_.get(), wanted.get(), FcMatchPattern);
  FcResult result{};
  const Pattern found(FcFontMatch(config_.get(), wanted.get(), &result), FcPatternDestroy);
  FcCharSet* characters = nullptr;
  FcChar8* path = nullptr;
  int index = 0;
  if (!found || FcPatternGetCharSet(found.get(), FC_CHARSET, 0, &characters) != FcResultMatch ||
      FcCharSetHasChar(characters, character) == FcFalse ||
      FcPatternGetString(found.get(), FC_FILE, 0, &path) != FcResultMatch)
    return {};
  int spacing = FC_PROPORTIONAL;
  FcPatternGetInteger(found.get(), FC_SPACING, 0, &spacing);
  if (monospaced && spacing == FC_PROPORTIONAL) return {};
  FcPatternGetInteger(found.get(), FC_INDEX, 0, &index);
  // The upper half numbers the instances of a variable font.
  return {reinterpret_cast<const char*>(path), index & 0xffff};
}

}  // namespace lucida::viewer
