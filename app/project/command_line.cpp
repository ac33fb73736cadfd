#include "app/project/command_line.h"

#include <algorithm>

#include "app/project/paths.h"
#include "app/project/portable.h"
#include "kernels/core/format.h"

namespace lucida {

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

CommandLine command_line(const Document& document, const Scene* scene,
                         const std::filesystem::path& saved_as) {
  Document portable = document;
  portable.params = portable_params(document.params, scene);
  change_paths(portable, [](const std::string& path) { return full_path(path).string(); });

  CommandLine command{"lucida render"};
  const auto add = [&command](std::string_view word) { command.text += " " + shell_quoted(word); };
  if (document.demo != kPathTracer) {
    command.text += " --demo " + shell_quoted(document.demo);
  } else if (!document.edits.empty() && !saved_as.empty()) {
    add(full_path(saved_as).string());
  } else {
    if (!portable.source.empty()) add(portable.source);
    if (!document.edits.empty()) {
      command.caveat =
          "The command leaves out your edits to objects, materials and lights, which only a project can "
          "carry. Save "
          "one, and copy the command again.";
    }
  }
  command.text += " -o render.png";
  if (document.size != ivec2(0)) command.text += formatted(" --size {}x{}", document.size.x, document.size.y);

  portable.params.reset<WindowSettings>();
  for (const Param param : all_params()) {
    if (!portable.params.is_set(param)) continue;
    const ParamSpec& spec = *param;
    const std::string value = to_text(portable.params.value(param));
    if (spec.flag.empty() || value.empty()) {
      add("--set");
      add(spec.key + "=" + value);
    } else if (value.starts_with('-')) {
      add(spec.flag + "=" + value);
    } else {
      add(spec.flag);
      add(value);
    }
  }
  return command;
}

}  // namespace lucida
