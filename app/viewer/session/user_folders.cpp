#include "app/viewer/session/user_folders.h"

#include <cstdlib>

namespace lucida::viewer {
namespace {

namespace fs = std::filesystem;

/// The specification has an empty or relative value ignored.
fs::path from_environment(const char* variable, const fs::path& otherwise) {
  const char* value = std::getenv(variable);
  return value != nullptr && value[0] == '/' ? fs::path(value) : otherwise;
}

}  // namespace

fs::path home_folder() { return from_environment("HOME", "/"); }

fs::path config_folder() { return from_environment("XDG_CONFIG_HOME", home_folder() / ".config") / "lucida"; }

fs::path state_folder() {
  return from_environment("XDG_STATE_HOME", home_folder() / ".local/state") / "lucida";
}

}  // namespace lucida::viewer
