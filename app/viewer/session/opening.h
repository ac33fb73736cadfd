// The slow half of opening files and of reading a model again. It runs off the window's thread.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/io/reading/load.h"
#include "app/project/document.h"
#include "app/viewer/session/file_watch.h"

namespace lucida {

struct LoadedModel {
  std::shared_ptr<const Scene> scene;
  /// `scene`, or an earlier pose of it that has the same meshes and so can stay on the device.
  std::shared_ptr<const Scene> geometry;
  LoadOptions options;
  u64 triangles = 0;
  FileStamps stamps;
};

/// `known` are the files that an earlier load read, with their stamps from before this one.
LoadedModel load_model(const std::string& source, const LoadOptions& options, FileStamps known,
                       Progress& progress);
/// The same file in another pose or variant.
LoadedModel pose_model(const LoadedModel& model, const LoadOptions& options, Progress& progress);

struct Opening {
  /// Unset if there was only an environment.
  std::optional<Document> document;
  /// Where Save writes; empty if the document came from no project.
  std::filesystem::path project;
  LoadedModel model;
  std::string environment;
  std::vector<std::string> warnings;
  /// What the list of recent files is to gain.
  std::vector<std::string> files;
};

/// Reads files that were dropped together: a model, project or captured picture, an environment, or one of
/// each. A model's textures and other companions are passed over. A bare model starts from `params`.
Opening open_files(const std::vector<std::string>& sources, const Params& params, float aspect,
                   Progress& progress);
/// Reads the model that the document names.
Opening open_from(Document document, float aspect, Progress& progress);
/// Takes any picture as the environment.
Opening open_environment(const std::string& path);

}  // namespace lucida
