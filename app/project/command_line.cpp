#include "app/project/command_line.h"

#include <algorithm>
#include <utility>

#include "app/project/overrides.h"
#include "app/project/paths.h"
#include "app/project/portable.h"
#include "kernels/core/format.h"

namespace lucida::project {
namespace {

bool options_suffice(const Overrides& overrides) {
  const std::vector<ModelEntry>& models = overrides.models;
  return !overrides.has_edits() && std::ranges::none_of(models, [&models](const ModelEntry& entry) {
    return entry.deleted || !entry.clip.empty() || (entry.up && &entry != models.data());
  });
}

std::vector<std::string> model_words(const std::vector<ModelEntry>& models) {
  std::vector<std::string> words;
  bool first = true;
  for (const ModelEntry& entry : models) {
    if (entry.deleted) continue;
    if (!first) words.emplace_back("--add");
    if (!entry.source.empty()) words.push_back(entry.source);
    if (std::exchange(first, false) && entry.up)
      words.insert(words.end(), {"--up", axis_names()[static_cast<std::size_t>(*entry.up)]});
  }
  return words;
}

}  // namespace

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("_-+=.,/:").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

CommandLine command_line(const Document& document, const std::filesystem::path& saved_as) {
  Params params = portable_params(document);
  Overrides overrides = describe(document);
  const auto absolute = [](const std::string& path) { return full_path(path).string(); };
  change_paths(params, absolute);
  change_paths(overrides.models, absolute);

  CommandLine command{"lucida render"};
  const auto add = [&command](std::string_view word) { command.text += " " + shell_quoted(word); };
  if (!document.path_traced()) command.text += " --demo " + shell_quoted(document.demo);
  if (document.uses_scene() && !options_suffice(overrides) && !saved_as.empty()) {
    add(full_path(saved_as).string());
  } else if (document.uses_scene()) {
    for (const std::string& word : model_words(overrides.models)) add(word);
    if (!options_suffice(overrides)) {
      command.caveat =
          "The command leaves out your edits to objects, materials and lights, which only a project can "
          "carry. Save one, and copy the command again.";
    }
  }
  command.text += " -o render.png";
  if (document.size != ivec2(0)) command.text += formatted(" --size {}x{}", document.size.x, document.size.y);

  const std::vector<Param> of_the_window = params_of<lab::WindowSettings>();
  for (const Param param : lab::all_params()) {
    if (!params.is_set(param) || std::ranges::count(of_the_window, param) > 0) continue;
    const std::string value = to_text(params.value(param));
    if (param->flag.empty() || value.empty()) {
      add("--set");
      add(param->key + "=" + value);
    } else if (value.starts_with('-')) {
      add(param->flag + "=" + value);
    } else {
      add(param->flag);
      add(value);
    }
  }
  return command;
}

}  // namespace lucida::project
