// The document that a command works on: SCENE, with the rest of the command line laid over it.
#pragma once

#include "app/cli/options.h"
#include "app/project/project_file.h"

namespace lucida::cli {

/// Reads a project or a captured picture, but loads no model.
project::OpenedDocument read_scene(const Options& options);
/// The same, and prints the warnings that it returns.
project::OpenedDocument open_scene(const Options& options);

/// Gives it a size if it has none and, if its demo uses one, its scene and that scene's defaults.
void load_for_bench(project::Document& document);

/// Those that --view names, or all if a tour or an output's name asks for them. The camera's options outrank
/// their values.
std::vector<project::NamedView> chosen_views(const Options& options, const project::Document& document);

}  // namespace lucida::cli
