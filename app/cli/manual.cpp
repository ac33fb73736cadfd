#include "app/cli/manual.h"

#include <iostream>

#include "app/base/wording.h"
#include "app/cli/options.h"
#include "app/lab/registry.h"
#include "kernels/core/format.h"

namespace lucida::cli {
namespace {

/// A bar ends a table's cell even inside a code span.
std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

std::string prose(std::string_view text) { return escaped(text, "|*<"); }
std::string code(std::string_view text) { return text.empty() ? "" : "`" + escaped(text, "|") + "`"; }

void print_parameter_table(std::string_view owner, const std::vector<Param>& params) {
  if (params.empty()) return;
  std::cout << formatted("\n### {}\n\n| Key | Default | Takes | Meaning |\n| --- | --- | --- | --- |\n",
                         owner);
  for (const Param param : params) {
    const ParamSpec& spec = *param;
    std::cout << formatted("| {}{} | {} | {} | {} |\n", code(spec.key),
                           spec.flag.empty() ? "" : ", " + code(spec.flag), code(to_text(spec.default_value)),
                           prose(accepted(spec)), prose(spec.help));
  }
}

}  // namespace

void print_reference() {
  std::cout << "\n## Options\n\n| Option | Commands | Meaning |\n| --- | --- | --- |\n";
  for (const OptionHelp& option : option_help()) {
    std::string commands;
    for (const std::string& command : option.commands) add_to_list(commands, command);
    std::cout << formatted("| {} | {} | {} |\n", code(option.usage), commands, prose(option.help));
  }
  std::cout << "\n## Parameters\n\nGive any of them as `--set KEY=VALUE`; some have a flag too.\n";
  print_parameter_table("Every demo", lab::common_params());
  for (const lab::DemoInfo* demo : lab::demo_choices())
    print_parameter_table(code("--demo " + demo_name(demo)), own_params(demo));
}

}  // namespace lucida::cli
