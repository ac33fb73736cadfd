#include "app/cli/commands.h"
#include "app/cli/device.h"
#include "app/cli/interruption.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"

namespace lucida::cli {

void merge(const Options& options) {
  quit_cleanly_on_signals();
  const batch::MergeJob job{options.parts, options.outputs, options.params, options.allow_gaps};
  const batch::MergeResult result = merge_parts(open_device(options), job);
  for (const std::string& warning : result.warnings) print_warning(warning);
  options.format == Format::kJson ? json::print_merge(job, result) : text::print_merge(job, result);
}

}  // namespace lucida::cli
