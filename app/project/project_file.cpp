#include "app/project/project_file.h"

#include <algorithm>

#include "app/base/file_bytes.h"
#include "app/base/wording.h"
#include "app/io/image/image_io.h"
#include "app/io/reading/references.h"
#include "app/io/reading/texture_finder.h"
#include "app/project/file_kinds.h"
#include "app/project/overrides.h"
#include "app/project/paths.h"
#include "app/project/picture_files.h"
#include "app/scene/pictures.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::project {
namespace {

namespace fs = std::filesystem;

/// Where the file really is, since saving follows a link too.
fs::path folder_of(const fs::path& file) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(full_path(file), error);
  return (error ? full_path(file) : real).parent_path();
}

void check_references(OpenedDocument& opened, const fs::path& folder) {
  const std::vector<ModelEntry> models = model_entries(opened.document);
  change_paths(opened.document, [&](const std::string& path) {
    std::error_code error;
    const fs::file_status status = fs::status(picture_parts(path).front(), error);
    if (fs::is_regular_file(status)) return path;
    if (fs::exists(status)) throw Error(in_quotes(path) + " is not a regular file");
    if (scene::is_array(fs::path(path).filename().string()))
      throw Error("it was rendered from a script's arrays, which only a saved scene keeps");
    std::optional<fs::path> found = io::find_reference(folder, path);
    if (const std::vector<io::TileFile> tiles = io::find_tiles(folder, path); !found && !tiles.empty())
      found = tiles.front().path.parent_path() / fs::path(path).filename();
    if (found) {
      opened.warnings.push_back(
          formatted("{} was not found, so {} is used", in_quotes(path), in_quotes(found->string())));
      return found->string();
    }
    const auto model = std::ranges::find(models, path, &ModelEntry::source);
    if (opened.document.uses_scene() && model != models.end()) {
      throw Error(formatted("its {} {} was not found", model == models.begin() ? "model" : "added model",
                            in_quotes(path)));
    }
    opened.warnings.push_back(in_quotes(path) + " was not found");
    return path;
  });
}

/// `text` is the whole of `file`, or the settings in it.
OpenedDocument read_document(std::string_view text, const fs::path& file) {
  try {
    const fs::path folder = folder_of(file);
    OpenedDocument opened = parse_project(text, folder);
    check_references(opened, folder);
    for (std::string& warning : opened.warnings)
      warning = formatted("{}: {}", file.filename().string(), warning);
    return opened;
  } catch (const Error& error) {
    throw Error(file.string() + ": " + error.what());
  }
}

}  // namespace

void save_project(const fs::path& path, const Document& document) {
  write_project(path, project_text(document, folder_of(path)));
}

void write_project(const fs::path& path, std::string_view text) {
  if (text.size() > kMaxProjectBytes) {
    throw Error(
        formatted("cannot write {}: a project may be at most {} MB", path.string(), kMaxProjectBytes >> 20U));
  }
  write_file(path, as_bytes(text));
}

OpenedDocument load_project(const fs::path& path) {
  return read_document(as_text(read_file(path, kMaxProjectBytes + 1)), path);
}

OpenedDocument open_document(const std::string& source) {
  if (is_builtin(source) || !(is_project(source) || is_capture_name(source)))
    return {.document = {.source = source}};
  if (is_project(source)) return load_project(source);
  const std::optional<std::string> settings = io::read_settings(source);
  if (!settings) throw Error(source + ": this picture holds no scene; only those that Lucida made do");
  return read_document(*settings, source);
}

}  // namespace lucida::project
