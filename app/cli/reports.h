// What each command prints on stdout, as text for people or as JSON and CSV for scripts.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/batch/export.h"
#include "app/batch/merge.h"
#include "app/batch/model_batch.h"
#include "app/cli/scene_report.h"

namespace lucida::cli {

struct RenderReport {
  Device device;
  batch::ExportResult result;
};

struct BatchReport {
  std::vector<std::string> models;
  Device device;
  batch::BatchResult result;
  bool interrupted = false;
  double total_ms = 0;
};

struct DemoResults {
  std::string demo;
  std::vector<render::VariantResult> variants;
  /// Of a lab demo, as lab::bench_settings() gives them.
  std::string settings;
};

/// "ok", "wrong" or "skipped".
const char* status_name(render::VariantResult::Status status);

namespace text {
void print_render(const RenderReport& report);
/// A batch's model has been written.
void print_model(std::size_t model, std::size_t count, const batch::ExportResult& result);
void print_batch(const BatchReport& report);
void print_merge(const batch::MergeJob& job, const batch::MergeResult& result);
void print_bench(const Device& device, const DemoResults& results);
void print_info(const SceneReport& scene);
void print_devices();
void print_list();
}  // namespace text

namespace json {
void print_render(const RenderReport& report);
void print_batch(const BatchReport& report);
void print_merge(const batch::MergeJob& job, const batch::MergeResult& result);
void print_bench(const Device& device, std::span<const DemoResults> results);
/// The JSON's `results` as CSV, a column for each field.
void print_bench_csv(std::span<const DemoResults> results);
void print_info(const SceneReport& scene);
void print_devices();
void print_list();
}  // namespace json

}  // namespace lucida::cli
