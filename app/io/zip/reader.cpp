#include "app/io/zip/reader.h"

#include <algorithm>

#include "app/base/unicode.h"
#include "app/base/wording.h"
#include "app/io/reading/formats.h"
#include "app/io/threemf/reader.h"
#include "app/io/zip/archive_folder.h"
#include "kernels/core/format.h"

namespace lucida::io::zip {
namespace {

namespace fs = std::filesystem;

/// The best first.
std::vector<fs::path> models_in(const ArchiveFolder& folder) {
  const std::vector<std::string>& formats = model_extensions();
  const auto rank = [&](const fs::path& file) { return std::ranges::find(formats, extension_of(file)); };
  std::vector<fs::path> models = folder.files();
  std::erase_if(models, [&](const fs::path& file) { return rank(file) == formats.end(); });
  std::ranges::stable_sort(models, {},
                           [&](const fs::path& file) { return std::pair(rank(file), ~folder.size(file)); });
  return models;
}

[[noreturn]] void fail_without_model(const ArchiveFolder& folder) {
  const std::string cause = "the archive holds no model that Lucida reads";
  if (!folder.warnings().empty()) throw Error(cause + ": " + folder.warnings().front());
  for (const fs::path& file : folder.files()) {
    if (const std::string advice = conversion_advice(file); !advice.empty())
      throw Error(formatted("{}. It has {}, but {}", cause, in_quotes(folder.name_of(file)), advice));
  }
  throw Error(cause);
}

/// Each file's own name, or its path where it shares that.
std::vector<std::string> distinct_names(const std::vector<fs::path>& files, const ArchiveFolder& folder) {
  std::map<std::string, int> bearers;
  for (const fs::path& file : files) ++bearers[folded(file.filename().string())];
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const fs::path& file : files) {
    const std::string name = file.filename().string();
    names.push_back(short_name(bearers[folded(name)] == 1 ? name : folder.name_of(file)));
  }
  return names;
}

/// By its distinct name, its path or its number; kNone if the options name none.
u32 chosen_model(const std::vector<fs::path>& models, const std::vector<std::string>& names,
                 const ArchiveFolder& folder, const std::string& wanted) {
  if (wanted.empty()) return kNone;
  if (const u32 found = scene::find_choice(names, wanted); found != kNone) return found;
  std::string list;
  for (u32 i = 0; i < models.size(); ++i) {
    if (folded(folder.name_of(models[i])) == folded(wanted)) return i;
    add_to_list(list, in_quotes(names[i]));
  }
  throw UsageError("no model " + in_quotes(wanted) + "; the archive has " + list);
}

std::string choice_warning(const std::vector<std::string>& names, std::size_t opened) {
  constexpr std::size_t kMostNamed = 6;
  std::string others;
  for (std::size_t i = 0; i < std::min(names.size(), kMostNamed); ++i) {
    if (i != opened) add_to_list(others, in_quotes(names[i]));
  }
  return formatted(
      "the archive holds {}, and {} was opened. The others are its variants (scene.variant): {}{}",
      counted(names.size(), "model"), in_quotes(names[opened]), others,
      names.size() > kMostNamed ? ", ..." : "");
}

}  // namespace

Asset read(Bytes file, Loading& loading) {
  const ArchiveFolder folder(std::move(file), loading);
  const std::vector<fs::path> models = models_in(folder);
  if (models.empty()) {
    // Browsers and mail programs rename a 3MF package for the archive that it is.
    if (std::ranges::count(folder.files(), ".model", extension_of) == 0) fail_without_model(folder);
    return threemf::read(loading.read(loading.path()), loading);
  }
  const std::vector<std::string> names = distinct_names(models, folder);
  const bool several = models.size() > 1;
  const u32 chosen = several ? chosen_model(models, names, folder, loading.options().variant) : kNone;

  // Beside an FBX that is too old there is often an OBJ.
  constexpr std::size_t kMostTried = 8;
  const std::size_t first = chosen == kNone ? 0 : chosen;
  const std::size_t end = std::min(models.size(), first + (chosen == kNone ? kMostTried : 1));
  std::vector<std::string> failures;
  for (std::size_t i = first; i < end; ++i) {
    try {
      const Loading::Inside inside(loading, folder, models[i], several ? LoadOptions() : loading.options());
      Asset asset = read_asset(loading);
      for (const std::string& warning : folder.warnings()) warn(asset, warning);
      for (const std::string& failure : failures) warn(asset, "left out: " + failure);
      asset.model.member = folder.name_of(models[i]);
      if (several) asset.model.variants = names;
      if (chosen != kNone) asset.model.variant = names[i];
      if (several && chosen == kNone) warn(asset, choice_warning(names, i));
      return asset;
    } catch (const Cancelled&) {
      throw;
    } catch (const UsageError&) {
      throw;
    } catch (const OutOfMemory&) {
      throw;
    } catch (const Error& error) {
      const std::string place = in_quotes(folder.name_of(models[i]));
      const std::string cause = error.what();
      failures.push_back(cause.starts_with(place) ? cause : formatted("{}: {}", place, cause));
    }
  }
  throw Error(failures.front());
}

}  // namespace lucida::io::zip
