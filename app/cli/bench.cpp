#include "app/render/bench.h"

#include "app/cli/commands.h"
#include "app/cli/document.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "app/lab/recorded/recorded.h"
#include "app/project/inputs.h"
#include "kernels/core/error.h"

namespace lucida::cli {
namespace {

constexpr ivec2 kDefaultSize{1920, 1080};

void run_bench(const Device& device, project::Document document, const lab::DemoInfo* demo,
               const render::ResultSink& sink) {
  document.demo = demo_name(demo);
  if (demo != nullptr) return demo->bench(device, {document.params, document.size}, sink);
  load_document(document);
  duration_seconds(document.scene,
                   document.params[&render::Settings::Scene::animation]);  // refuses an unknown one
  for (const std::string& warning : scene_warnings(document)) print_warning(warning);
  apply_document_defaults(document,
                          static_cast<float>(document.size.x) / static_cast<float>(document.size.y));
  bench_renderer(device, document.scene, render::settings_from(document.params), document.size,
                 document.params[&lab::BenchSettings::runs], sink);
}

}  // namespace

void bench(const Options& options) {
  project::Document document = open_scene(options).document;
  if (document.size == ivec2(0)) document.size = kDefaultSize;
  const Device device = open_device(options);
  std::vector<DemoResults> all;
  std::string wrong;
  for (const lab::DemoInfo* demo : options.demos) {
    DemoResults& results = all.emplace_back(demo_name(demo));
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
