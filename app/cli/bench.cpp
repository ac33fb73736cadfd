#include "app/render/bench.h"

#include "app/cli/commands.h"
#include "app/cli/document.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "app/project/inputs.h"
#include "kernels/core/error.h"

namespace lucida::cli {
namespace {

constexpr ivec2 kDefaultSize{1920, 1080};

void run_bench(const Device& device, Document document, const DemoInfo* demo, const ResultSink& sink) {
  document.demo = demo_name(demo);
  if (document.size == ivec2(0)) document.size = kDefaultSize;
  if (demo != nullptr) return demo->bench(device, {document.params, document.size}, sink);
  const std::shared_ptr<const Scene> scene = load_document_scene(document);
  for (const std::string& warning : scene_warnings(document, *scene)) print_warning(warning);
  bench_renderer(device, *scene, arrange(*scene, document.edits).get(),
                 settings_from(scene_params(document, *scene)), document.size,
                 document.params[&BenchSettings::runs], sink);
}

}  // namespace

void bench(const Options& options) {
  const Document document = open_scene(options).document;
  const Device device = open_device(options);
  std::vector<DemoResults> all;
  std::string wrong;
  for (const DemoInfo* demo : options.demos) {
    DemoResults& results = all.emplace_back(demo_name(demo));
    run_bench(device, document, demo, [&](const VariantResult& result) {
      results.variants.push_back(result);
      if (result.status == VariantResult::Status::kWrong) {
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
