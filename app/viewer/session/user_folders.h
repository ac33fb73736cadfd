// Where Lucida keeps what it remembers between runs, by the XDG Base Directory specification.
#pragma once

#include <filesystem>

namespace lucida::viewer {

std::filesystem::path home_folder();
/// Preferences. Neither folder need exist yet.
std::filesystem::path config_folder();
/// Recent files and unsaved edits.
std::filesystem::path state_folder();

}  // namespace lucida::viewer
