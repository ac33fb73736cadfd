#include "app/io/reading/references.h"

#include <algorithm>
#include <charconv>
#include <climits>

#include "app/base/file_bytes.h"
#include "app/base/unicode.h"
#include "app/base/wording.h"
#include "kernels/core/error.h"

namespace lucida::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFileScheme = "file://";

bool is_url(const std::string& reference) {
  const std::size_t end = reference.find("://");
  return end != std::string::npos && end > 1 && !reference.starts_with(kFileScheme);  // "C://" is a drive
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    u8 byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return decoded;
}

}  // namespace

std::optional<fs::path> find_in_any_case(const fs::path& folder, const fs::path& relative,
                                         const FileTree& tree) {
  fs::path path = folder;
  for (const fs::path& part : relative) {
    fs::path next = path / part;
    if (!fs::exists(tree.status(next))) {
      const std::string wanted = folded(part.string());
      for (const FileTree::Entry& entry : tree.list(path)) {
        if (folded(entry.path.filename().string()) == wanted) next = entry.path;
      }
      if (!fs::exists(tree.status(next))) return std::nullopt;
    }
    path = next;
  }
  return path;
}

std::vector<fs::path> reference_candidates(const std::string& reference) {
  if (reference.size() > PATH_MAX || is_url(reference)) return {};
  std::string literal = reference.substr(reference.starts_with(kFileScheme) ? kFileScheme.size() : 0);
  std::string decoded = percent_decoded(literal);
  // The system would take a null for the end of the name.
  if (decoded.find('\0') != std::string::npos) return {};
  std::ranges::replace(literal, '\\', '/');
  std::ranges::replace(decoded, '\\', '/');

  std::vector<fs::path> candidates = {decoded, literal};
  for (const char* place : {"", "textures", "../textures"}) {
    candidates.push_back(place / fs::path(decoded).filename());
  }
  // Windows programs write the first code page. An archive's names are read in the second, so a reference
  // matches them whichever page both were written in.
  for (const char* code_page : {"CP1252", "CP437"}) {
    const fs::path other = to_utf8(decoded, code_page).value_or(decoded);
    if (other != decoded) candidates.insert(candidates.end(), {other, other.filename()});
  }
  return candidates;
}

std::optional<fs::path> find_reference(const fs::path& folder, const std::string& reference,
                                       const FileTree& tree) {
  for (const fs::path& candidate : reference_candidates(reference)) {
    std::optional<fs::path> found = find_in_any_case(folder, candidate, tree);
    if (found && fs::is_regular_file(tree.status(*found))) return found;
  }
  return std::nullopt;
}

fs::path require_reference(const fs::path& folder, const std::string& reference, const FileTree& tree) {
  if (std::optional<fs::path> found = find_reference(folder, reference, tree)) return *found;
  const bool special = fs::is_other(tree.status(folder / reference));
  throw Error(in_quotes(reference) + (is_url(reference) ? " is not a local file"
                                      : special         ? " is not a regular file"
                                                        : " was not found"));
}

}  // namespace lucida::io
