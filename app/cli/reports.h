// What each command prints on stdout, as text for people or as JSON and CSV for scripts.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "app/demos/demo.h"

namespace lucida::cli {

struct RenderReport {
  std::string demo;
  Device device;
  DemoInput input;
  /// Of the picture, which a demo may choose for itself.
  ivec2 size{0};
  DemoStats stats;
  double load_ms = 0;
  /// Linear RGB.
  vec3 mean{0};
  std::vector<std::filesystem::path> outputs;
};

struct DemoResults {
  std::string demo;
  std::vector<VariantResult> variants;
};

/// "ok", "wrong" or "skipped".
const char* status_name(VariantResult::Status status);
/// Instances and spheres whose material emits light.
std::size_t emitter_count(const Scene& scene);

namespace text {
void print_render(const RenderReport& report);
void print_bench(const Device& device, const DemoResults& results);
void print_info(const Scene& scene);
void print_devices();
void print_list();
}  // namespace text

namespace json {
void print_render(const RenderReport& report);
void print_bench(const Device& device, std::span<const DemoResults> results);
/// The JSON's `results` as CSV, a column for each field.
void print_bench_csv(std::span<const DemoResults> results);
void print_info(const Scene& scene);
void print_devices();
void print_list();
}  // namespace json

}  // namespace lucida::cli
