// Documents as versioned JSON, in .lucida files and inside captured pictures. Failures throw an Error.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/project/overrides.h"

namespace lucida::project {

constexpr int kProjectVersion = 2;
constexpr std::size_t kMaxProjectBytes = std::size_t{64} << 20U;

struct OpenedDocument {
  /// It is not yet loaded. Its paths are absolute, but for a model that was opened by itself.
  Document document;
  /// Unknown keys, and files that were found in another place.
  std::vector<std::string> warnings;
};

/// UTF-8 JSON with paths relative to `folder`, that of the file which will hold it. It holds
/// portable_params(document).
std::string project_text(const Document& document, const std::filesystem::path& folder);
/// The same for the frames of a sequence, which share describe(document). `params` are portable already.
std::string project_text(const Document& document, Params params, Overrides overrides,
                         const std::filesystem::path& folder);
/// Opens none of the files that the text names.
OpenedDocument parse_project(std::string_view text, const std::filesystem::path& folder);

/// All that sets the scene apart from the opened model as it was read, with no paths of files; empty if
/// nothing does. For a document of version 1 it is the text whose checksum release 0.1 put in checkpoints.
std::string edits_text(const Document& document);

/// Leaves an existing file as it was if it fails.
void save_project(const std::filesystem::path& path, const Document& document);
/// The same for a project_text(). One too large to open again is refused.
void write_project(const std::filesystem::path& path, std::string_view text);
/// Reads a project whatever it is called, and checks that it refers only to regular local files.
OpenedDocument load_project(const std::filesystem::path& path);

/// Takes a project, a PNG or EXR that Lucida captured, or else a model or "builtin:NAME", which it does not
/// read.
OpenedDocument open_document(const std::string& source);

}  // namespace lucida::project
