// Finds the host's fonts with fontconfig.
#pragma once

#include <memory>
#include <string>

#include <fontconfig/fontconfig.h>

namespace lucida::viewer {

struct FontFace {
  std::string path;
  /// Among the faces of a collection.
  int index = 0;

  auto operator<=>(const FontFace&) const = default;
};

class SystemFonts {
 public:
  /// The first time on a host it reads every font, which can take seconds.
  SystemFonts();

  /// The plainest TrueType or OpenType face that has the character; one with no path if there is none.
  FontFace face_with(char32_t character) const;
  /// The same for a face of fixed width.
  FontFace monospaced_face() const;

 private:
  FontFace match(const char* families, char32_t character, bool monospaced) const;

  std::unique_ptr<FcConfig, void (*)(FcConfig*)> config_;
};

}  // namespace lucida::viewer
