// The slow half of opening and adding files, and of reading a model again. It runs off the window's thread.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/project/inputs.h"
#include "app/viewer/session/file_watch.h"

namespace lucida::viewer {

using ModelKey = project::ModelLibrary::key_type;

struct LoadedModels {
  project::ModelLibrary scenes;
  /// Of each one's files, from before they were read.
  std::map<ModelKey, FileStamps> stamps;
  /// Why one that was saved again could not be read, and is here as it was.
  std::string problem;
};

/// Takes those from `known` whose files have not changed, and reads the others.
LoadedModels read_models(const std::vector<ModelKey>& keys, const LoadedModels& known, Progress& progress);

struct Additions {
  LoadedModels models;
  /// Those that could be read, in the order that they were given.
  std::vector<ModelKey> keys;
  std::string environment;
  /// A line for each file that could not.
  std::string problem;
};

/// Reads the models and the environment among files that were dropped together, and passes over their
/// companions.
Additions read_additions(const std::vector<std::string>& sources, const LoadedModels& known,
                         Progress& progress);

/// Makes the user's values of these parameters those of `from`.
void copy_values(const Params& from, const std::vector<Param>& list, Params& to);

/// As a progress bar shows them.
std::string name_of_files(const std::vector<std::string>& sources);

struct Opening {
  /// Unset if there was only an environment.
  std::optional<project::Document> document;
  /// Where Save writes; empty if the document came from no project.
  std::filesystem::path project;
  LoadedModels models;
  scene::PosedScene posed;
  std::string environment;
  std::vector<std::string> warnings;
  /// What the list of recent files is to gain.
  std::vector<std::string> files;
};

/// A document that names no model shows the default scene, unless its model was deleted.
void fill_in_source(project::Document& document);
/// Makes the scene of a document that was never loaded, and gives its parameters the scene's defaults.
scene::PosedScene start_document(project::Document& document, project::ModelLibrary& library, float aspect);

/// Reads files that were dropped together: a model, project or captured picture, an environment, or one of
/// each. Further models are added, and their textures and other companions passed over. A bare model starts
/// from `params`.
Opening open_files(const std::vector<std::string>& sources, const Params& params, float aspect,
                   Progress& progress);
/// Reads the models that the document names.
Opening open_from(project::Document document, float aspect, Progress& progress);
/// Takes any picture as the environment.
Opening open_environment(const std::string& path);

}  // namespace lucida::viewer
