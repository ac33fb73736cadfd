#include "app/io/reading/texture_finder.h"

#include <algorithm>
#include <deque>

#include "app/base/file_bytes.h"
#include "app/base/unicode.h"
#include "app/base/wording.h"
#include "app/io/image/render_mark.h"
#include "app/io/reading/references.h"
#include "kernels/core/format.h"

namespace lucida::io {
namespace {

namespace fs = std::filesystem;

struct FolderListing {
  std::vector<fs::path> files;
  /// Neither links nor hidden ones.
  std::vector<fs::path> folders;
};

/// In order of name.
FolderListing list_folder(const fs::path& folder, const FileTree& tree) {
  FolderListing listing;
  for (const FileTree::Entry& entry : tree.list(folder)) {
    if (entry.is_file) listing.files.push_back(entry.path);
    if (entry.is_folder && !entry.path.filename().string().starts_with('.'))
      listing.folders.push_back(entry.path);
  }
  std::ranges::sort(listing.files);
  std::ranges::sort(listing.folders);
  return listing;
}

/// A model may lie at the top of a whole disk, so this takes the nearest folders first, and gives up.
std::multimap<std::string, fs::path> files_under(const fs::path& root, const FileTree& tree) {
  constexpr std::size_t kMostEntries = 100'000;
  std::multimap<std::string, fs::path> files;
  std::deque<fs::path> waiting = {root};
  for (std::size_t entries = 0; !waiting.empty() && entries < kMostEntries; waiting.pop_front()) {
    const FolderListing listing = list_folder(waiting.front(), tree);
    for (const fs::path& file : listing.files) files.emplace(folded(file.filename().string()), file);
    waiting.insert(waiting.end(), listing.folders.begin(), listing.folders.end());
    entries += listing.files.size() + listing.folders.size();
  }
  return files;
}

/// How many of their last folders have the same names.
int shared_folders(fs::path a, fs::path b) {
  int count = 0;
  for (; a.has_filename() && folded(a.filename().string()) == folded(b.filename().string()); ++count) {
    a = a.parent_path();
    b = b.parent_path();
  }
  return count;
}

/// Sites convert textures and put underscores for spaces: "Old wood.tga" may now be "Old_wood.tga.png".
std::vector<fs::path> renamings(const fs::path& picture) {
  std::vector<fs::path> paths;
  for (const bool underscores : {false, true}) {
    for (const fs::path& kept : {picture.stem(), picture.filename()}) {
      std::string start = kept.string();
      if (underscores) std::ranges::replace(start, ' ', '_');
      for (const std::string& ending :
           {picture.extension().string(), std::string(".png"), std::string(".jpg"), std::string(".jpeg")})
        paths.push_back(picture.parent_path() / (start + ending));
    }
  }
  return paths;
}

}  // namespace

std::vector<TileFile> find_tiles(const fs::path& folder, const std::string& reference, const FileTree& tree) {
  for (const fs::path& candidate : reference_candidates(reference)) {
    if (!names_tiles(candidate)) continue;
    const std::optional<fs::path> place = find_in_any_case(folder, candidate.parent_path(), tree);
    if (!place) continue;
    if (std::vector<TileFile> tiles = matching_tiles(candidate, list_folder(*place, tree).files);
        !tiles.empty())
      return tiles;
  }
  return {};
}

TextureFiles TextureFinder::find(const fs::path& folder, const std::string& reference) {
  if (const std::optional<fs::path> file = find_reference(folder, reference, tree_))
    return {{{.path = *file}}};
  if (std::vector<TileFile> tiles = find_tiles(folder, reference, tree_); !tiles.empty())
    return {std::move(tiles), true};
  for (const fs::path& candidate : reference_candidates(reference)) {
    if (TextureFiles found = search(candidate, reference); !found.files.empty()) return found;
  }
  const std::vector<fs::path> candidates = reference_candidates(reference);
  for (const fs::path& renamed : candidates.empty() ? candidates : renamings(candidates.front())) {
    TextureFiles found = search(renamed, reference);
    if (found.files.empty()) continue;
    found.warning = formatted("{} was not found, so {} is used", in_quotes(reference),
                              in_quotes(found.files.front().path.filename().string()));
    return found;
  }
  return {{{.path = require_reference(folder, reference, tree_)}}};
}

TextureFiles TextureFinder::search(const fs::path& wanted, const std::string& reference) {
  if (!files_) files_ = files_under(root_, tree_);
  const bool tiled = names_tiles(wanted);
  const std::string name = folded(wanted.filename().string());
  const std::string start = tiled ? name.substr(0, name.find_first_of("<%_")) : name;
  std::map<fs::path, std::vector<fs::path>> by_folder;
  for (auto file = files_->lower_bound(start); file != files_->end() && file->first.starts_with(start);
       ++file) {
    if (tiled ? matching_tiles(wanted, {&file->second, 1}).empty() : file->first != name) continue;
    // A model's picture is often named like the texture that the model lacks.
    if (&tree_ != &disk() || !is_render(file->second))
      by_folder[file->second.parent_path()].push_back(file->second);
  }
  if (by_folder.empty()) return {};

  const auto likeness = [&wanted](const auto& entry) {
    return shared_folders(wanted.parent_path(), entry.first);
  };
  const auto best = std::ranges::min_element(by_folder, {}, [&likeness](const auto& entry) {
    return std::pair(-likeness(entry), std::ranges::distance(entry.first));
  });
  TextureFiles found{
      tiled ? matching_tiles(wanted, best->second) : std::vector{TileFile{.path = best->second[0]}}, tiled};
  if (const auto rivals = std::ranges::count(by_folder, likeness(*best), likeness); rivals > 1) {
    found.warning =
        formatted("{} was not found, and {} folders have a file of that name: the one in {} is used",
                  in_quotes(reference), rivals, in_quotes(best->first.lexically_proximate(root_).string()));
  }
  return found;
}

}  // namespace lucida::io
