// export_document() in three steps, so that one document can load while another renders and a third is
// written.
#pragma once

#include <memory>

#include "app/batch/export.h"
#include "app/render/renderer.h"

namespace lucida::batch {

/// Each step throws as export_document() does, and then none may follow.
class StagedExport {
 public:
  /// Checks the job and loads its document. It does not use the device, so another thread may. `progress`
  /// outlives it.
  StagedExport(const Device& device, const ExportJob& job, Progress& progress);
  ~StagedExport();

  /// The job skips existing files, and all of its files exist. No other step is needed.
  bool skipped() const;
  /// As output_files() lists them.
  std::vector<std::filesystem::path> files() const;
  /// What it has read.
  std::vector<std::filesystem::path> inputs() const;

  /// `renderer` has no scene yet. The last pictures are still being written when this returns.
  void render(render::Renderer& renderer);
  /// True once finish() would not wait.
  bool written() const;
  ExportResult finish();

 private:
  class Exporter;
  std::unique_ptr<Exporter> exporter_;
};

}  // namespace lucida::batch
