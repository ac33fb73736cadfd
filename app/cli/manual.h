// The reference part of docs/command-line.md, made from the declarations of the options and parameters.
#pragma once

namespace lucida::cli {

/// Markdown, on stdout.
void print_reference();

}  // namespace lucida::cli
