// Documents as versioned JSON, in .lucida files and inside captured pictures. Failures throw an Error.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/project/document.h"

namespace lucida {

constexpr int kProjectVersion = 1;
constexpr std::size_t kMaxProjectBytes = std::size_t{64} << 20U;

struct OpenedDocument {
  /// Its paths are absolute, but for a model that was opened by itself.
  Document document;
  /// Unknown keys, and files that were found in another place.
  std::vector<std::string> warnings;
};

/// UTF-8 JSON with paths relative to `folder`, that of the file which will hold it. It holds
/// portable_params(document.params, scene), so pass the loaded scene if there is one.
std::string project_text(const Document& document, const std::filesystem::path& folder,
                         const Scene* scene = nullptr);
/// Opens none of the files that the text names.
OpenedDocument parse_project(std::string_view text, const std::filesystem::path& folder);

/// Leaves an existing file as it was if it fails.
void save_project(const std::filesystem::path& path, const Document& document, const Scene* scene = nullptr);
/// Reads a project whatever it is called, and checks that it refers only to regular local files.
OpenedDocument load_project(const std::filesystem::path& path);

/// Takes a project, a PNG or EXR that Lucida captured, or else a model or "builtin:NAME", which it does not
/// read.
OpenedDocument open_document(const std::string& source);

}  // namespace lucida
