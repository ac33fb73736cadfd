#include "app/render/bench.h"

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/device.h"
#include "app/cli/document.h"
#include "app/cli/kernel_commands.h"
#include "app/cli/reports.h"
#include "app/lab/recorded/recorded.h"
#include "kernels/core/error.h"

namespace lucida::cli {
namespace {

void run_bench(const Device& device, const project::Document& document, const lab::DemoInfo* demo,
               const render::ResultSink& sink) {
  if (demo != nullptr) return demo->bench(device, {document.params, document.size}, sink);
  bench_renderer(device, document.scene, render::settings_from(document.params), document.size,
                 document.params[&lab::BenchSettings::runs], sink);
}

}  // namespace

void bench(const Options& options) {
  if (!options.kernel.empty() || !std::ranges::all_of(options.demos, lab::has_variants))
    return bench_kernel(options);
  const project::Document opened = open_scene(options).document;
  const Device device = open_device(options);
  std::vector<DemoResults> all;
  std::string wrong;
  for (const lab::DemoInfo* demo : options.demos) {
    DemoResults& results = all.emplace_back(demo_name(demo));
    project::Document document = opened;
    document.demo = results.demo;
    load_for_bench(document);
    if (demo != nullptr) results.settings = bench_settings(*demo, {document.params, document.size});
    run_bench(device, document, demo, [&](const render::VariantResult& result) {
      results.variants.push_back(result);
      if (result.status == render::VariantResult::Status::kWrong) {
        wrong += (wrong.empty() ? "" : "; ") + results.demo + ", " + result.variant;
      }
      return true;
    });
    if (options.format == Format::kText) text::print_bench(device, results);
  }
  if (options.format == Format::kJson) json::print_bench(device, all);
  if (options.format == Format::kCsv) json::print_bench_csv(all);
  if (!wrong.empty()) throw Error("wrong answer from " + wrong);
}

}  // namespace lucida::cli
