// The `lucida render` command that gives a document's picture.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "app/project/document.h"

namespace lucida::project {

struct CommandLine {
  /// For a POSIX shell, in any folder.
  std::string text;
  /// What the command leaves out, to be shown to the user; empty if it gives the whole picture.
  std::string caveat;
};

/// `saved_as` is a project that holds the same edits, if there is one: only that can carry more than --add
/// and --up do.
CommandLine command_line(const Document& document, const std::filesystem::path& saved_as = {});

/// One word to a POSIX shell.
std::string shell_quoted(std::string_view word);

}  // namespace lucida::project
