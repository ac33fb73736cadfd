#include "app/io/reading/references.h"

#include <algorithm>
#include <charconv>
#include <climits>

#include "app/base/file_bytes.h"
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

std::optional<fs::path> find_in_any_case(const fs::path& folder, const fs::path& relative) {
  std::error_code error;
  fs::path path = folder;
  for (const fs::path& part : relative) {
    fs::path next = path / part;
    if (!fs::exists(next, error)) {
      const std::string wanted = lower_case(part.string());
      for (fs::directory_iterator entry(path.empty() ? "." : path, error), end; entry != end;
           entry.increment(error)) {
        if (lower_case(entry->path().filename().string()) == wanted) next = entry->path();
      }
      if (!fs::exists(next, error)) return std::nullopt;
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
  return candidates;
}

std::optional<fs::path> find_reference(const fs::path& folder, const std::string& reference) {
  std::error_code error;
  for (const fs::path& candidate : reference_candidates(reference)) {
    std::optional<fs::path> found = find_in_any_case(folder, candidate);
    if (found && fs::is_regular_file(*found, error)) return found;
  }
  return std::nullopt;
}

fs::path require_reference(const fs::path& folder, const std::string& reference) {
  if (std::optional<fs::path> found = find_reference(folder, reference)) return *found;
  std::error_code error;
  const bool special = fs::is_other(folder / reference, error);
  throw Error(in_quotes(reference) + (is_url(reference) ? " is not a local file"
                                      : special         ? " is not a regular file"
                                                        : " was not found"));
}

}  // namespace lucida::io
