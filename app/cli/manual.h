// The reference part of docs/command-line.md, made from the declarations of the options and parameters.
#pragma once

#include <string>
#include <vector>

namespace lucida::cli {

struct OptionHelp {
  /// Such as "-o, --output FILE".
  std::string usage;
  std::string help;
  std::vector<std::string> commands;
};

/// Every option that is not a parameter's flag.
std::vector<OptionHelp> option_help();

/// Markdown, on stdout.
void print_reference();

}  // namespace lucida::cli
