// Exports many models with one set of options. While one renders, the next loads and the last is written.
#pragma once

#include <exception>

#include "app/batch/export.h"

namespace lucida::batch {

struct ModelOutcome {
  enum class Status { kNotReached, kRendered, kSkipped, kFailed };

  Status status = Status::kNotReached;
  /// Of one that was rendered.
  ExportResult result;
  /// Of one that was rendered or skipped: as output_files() lists them.
  std::vector<std::filesystem::path> files;
  /// Of one that failed: a line that names it.
  std::string error;
};

struct ModelBatch {
  /// What the outputs' {name} and {path} stand for. One that is empty stands for nothing.
  std::vector<std::string> models;
  /// What every model's job has. Its document has no scene, only the options.
  ExportJob common;
  /// Completes a copy of `common` for this model, and returns any warnings. It runs on the loading thread.
  std::function<std::vector<std::string>(const std::string& model, ExportJob& job)> open;

  /// Both are called on the exporting thread, with the model's place in `models`. `share` is of that model.
  std::function<void(std::size_t model, const ExportStatus&, float share)> on_status;
  /// In the models' order, once a model's files are on the disk.
  std::function<void(std::size_t model, const ModelOutcome&)> on_outcome;
};

struct BatchResult {
  /// By model.
  std::vector<ModelOutcome> outcomes;
  /// What ended the batch early, if anything did: Cancelled, or a CudaError. The models that had been
  /// rendered by then are written.
  std::exception_ptr stopped_by;

  std::size_t count(ModelOutcome::Status status) const;
};

/// It throws only before it writes anything: for options that would fail every model, and if two models would
/// write one file. Each picture is the one that export_document() makes.
BatchResult export_models(const Device& device, const ModelBatch& batch, const Progress& progress);

}  // namespace lucida::batch
