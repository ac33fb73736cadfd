#include "app/cli/commands.h"
#include "app/cli/document.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "app/project/inputs.h"
#include "kernels/core/error.h"

namespace lucida::cli {
namespace {

constexpr ivec2 kDefaultSize{1920, 1080};

DemoInput bench_input(Document document, const DemoInfo& demo) {
  document.demo = demo.name;
  if (document.size == ivec2(0)) document.size = kDefaultSize;
  const std::shared_ptr<const Scene> scene = load_document_scene(document);
  if (scene) {
    for (const std::string& warning : scene_warnings(document, *scene)) print_warning(warning);
  }
  return demo_input(document, scene);
}

}  // namespace

void bench(const Options& options) {
  const Document document = open_scene(options).document;
  const Device device = open_device(options);
  std::vector<DemoResults> all;
  std::string wrong;
  for (const DemoInfo* demo : options.demos) {
    DemoResults& results = all.emplace_back(demo->name);
    demo->bench(device, bench_input(document, *demo), [&](const VariantResult& result) {
      results.variants.push_back(result);
      if (result.status == VariantResult::Status::kWrong) {
        wrong += (wrong.empty() ? "" : "; ") + demo->name + ", " + result.variant;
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
