#include "app/batch/file_claims.h"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <iterator>

#include "app/base/file_bytes.h"
#include "app/base/unicode.h"
#include "app/batch/video.h"
#include "app/io/obj/libraries.h"
#include "app/project/file_kinds.h"
#include "app/project/inputs.h"
#include "app/project/picture_files.h"
#include "app/project/project_file.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::batch {
namespace {

namespace fs = std::filesystem;

/// The letters and digits before each picture's extension in the text, in lower case. They are what stays
/// the same when a name is escaped, or a texture is converted: "old%20Wood.tga" gives "20wood", which ends in
/// the "wood" of "Old_wood.tga.png".
template <class Characters>
std::set<std::string> picture_words(Characters next, Characters end) {
  constexpr std::size_t kLongestName = 255;
  std::set<std::string> words;
  std::string before;
  std::string word;
  const auto end_word = [&](char separator) {
    if (word.starts_with('.') && std::ranges::count(project::picture_extensions(), word) > 0) {
      words.insert(before);
    } else {
      before.assign(word, word.starts_with('.') ? 1 : 0);
    }
    word.assign(separator == '.' ? 1 : 0, '.');
  };
  for (; next != end; ++next) {
    const auto c = static_cast<unsigned char>(*next);
    if (c >= 0x80 || std::isalnum(c) == 0) {
      end_word(*next);
    } else if (word.size() < kLongestName) {
      word += static_cast<char>(std::tolower(c));
    }
  }
  end_word(' ');
  return words;
}

/// Those beside the file, and those that it names if it can be read.
std::set<fs::path> material_libraries(const fs::path& obj) {
  std::set<fs::path> libraries;
  std::error_code unlisted;
  for (const fs::path& file : fs::directory_iterator(obj.parent_path(), unlisted)) {
    if (extension_of(file) == ".mtl") libraries.insert(file);
  }
  try {
    for (const fs::path& file : io::obj::library_files(obj)) libraries.insert(file);
  } catch (const Error&) {
    return libraries;
  }
  return libraries;
}

/// Even if some are missing. None if the project itself is damaged.
std::vector<fs::path> files_in_project(const fs::path& file) {
  try {
    const Bytes text = read_file(file, project::kMaxProjectBytes);
    return input_files(project::parse_project(as_text(text), fs::canonical(file).parent_path()).document);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

FileClaims::FileClaims(std::span<const std::string> models) : models_(models) {
  for (const std::string& model : models) read(model);
  for (const fs::path& model : inputs_) model_folders_.insert(model.parent_path());
}

bool FileClaims::may_be_an_input(const fs::path& file, const std::string& source) const {
  std::error_code absent;
  const fs::path real = fs::canonical(file, absent);
  if (absent || is_video(file)) return false;
  if (!project::is_capture_name(file) || model_folders_.contains(real.parent_path())) return true;
  try {
    const std::string shown = project::open_document(file).document.source;
    return shown != source && !fs::equivalent(shown, source, absent);
  } catch (const Error&) {
    return true;
  }
}

void FileClaims::read(const fs::path& file) {
  std::error_code absent;
  if (fs::path real = fs::canonical(file, absent); !absent) inputs_.insert(std::move(real));
}

void FileClaims::read_in_vain(const fs::path& file, std::size_t model) {
  read(file);
  std::error_code absent;
  if (!fs::is_regular_file(file, absent) || project::has_extension(file, project::picture_extensions()))
    return;
  note_pictures_in(file, model);
  if (extension_of(file) == ".obj") {
    for (const fs::path& library : material_libraries(fs::absolute(file))) note_pictures_in(library, model);
  }
  if (!project::is_project(file)) return;
  for (const fs::path& named : files_in_project(file)) {
    if (!project::is_project(named)) read_in_vain(named, model);
  }
}

void FileClaims::note_pictures_in(const fs::path& file, std::size_t model) {
  if (std::error_code absent; !fs::is_regular_file(file, absent)) return;
  std::ifstream bytes(file, std::ios::binary);
  for (const std::string& word : picture_words(std::istreambuf_iterator<char>(bytes), {}))
    mentions_.try_emplace(word, model);
}

void FileClaims::write(const fs::path& file, std::size_t model) {
  std::error_code unusable;
  const fs::path real = fs::weakly_canonical(fs::absolute(file), unusable);
  // The model's own export says why.
  if (unusable) return;
  if (inputs_.contains(real))
    throw Error(formatted("cannot write {}: it is one of the inputs, so choose another name", file.string()));
  const std::string name = real.filename().string();
  for (const std::string& word : picture_words(name.begin(), name.end())) {
    const auto mention =
        std::ranges::find_if(mentions_, [&word](const auto& entry) { return entry.first.ends_with(word); });
    if (mention == mentions_.end() || !fs::exists(real, unusable)) continue;
    throw Error(
        formatted("cannot write {}: it may be a texture of '{}', which cannot be read. Leave that out, or "
                  "choose another name",
                  file.string(), models_[mention->second]));
  }
  // Windows shares and memory cards take names that differ in letter case for one.
  const std::size_t owner = owners_.try_emplace(folded(real.string()), model).first->second;
  if (owner == model) return;
  const std::string& first = models_[owner];
  const std::string& second = models_[model];
  if (first == second) throw UsageError(formatted("'{}' is given twice", first));
  const bool apart = fs::path(first).parent_path() != fs::path(second).parent_path();
  throw UsageError(formatted("'{}' and '{}' would both be saved as {}. Rename one, or {}", first, second,
                             file.string(), apart ? "keep their folders with {path}" : "leave it out"));
}

}  // namespace lucida::batch
