#include "app/cli/commands.h"
#include "app/cli/demo_input.h"
#include "app/cli/reports.h"
#include "kernels/core/error.h"

namespace lucida::cli {
namespace {

constexpr ivec2 kDefaultSize{1920, 1080};

}  // namespace

void bench(const Options& options) {
  const Device device = Device::open(options.device);
  std::vector<DemoResults> all;
  std::string wrong;
  for (const DemoInfo* demo : options.demos) {
    DemoResults& results = all.emplace_back(demo->name);
    demo->bench(device, demo_input(options, *demo, kDefaultSize), [&](const VariantResult& result) {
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
