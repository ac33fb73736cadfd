// The interface's font, and further ones for code and for the scripts that it lacks, loaded once they are
// needed.
#pragma once

#include <string_view>

namespace lucida::viewer {

void load_font();
/// The host's monospaced font, or ImGui's own until that is found. End with ImGui::PopFont().
void push_code_font();
/// Notes the characters of this UTF-8 text that no loaded font has.
void want_glyphs(std::string_view words);
/// Asks fontconfig for a font that has one of them. Call between frames; true if there may be more to do.
bool add_wanted_font();

}  // namespace lucida::viewer
