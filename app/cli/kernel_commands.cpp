#include "app/cli/kernel_commands.h"

#include <algorithm>
#include <iostream>

#include "app/base/new_file.h"
#include "app/base/wording.h"
#include "app/cli/device.h"
#include "app/cli/document.h"
#include "app/cli/kernel_reports.h"
#include "app/lab/live/examples.h"
#include "app/lab/live/picture_demo.h"
#include "app/lab/recorded/recorded.h"
#include "app/project/command_line.h"
#include "kernels/core/format.h"

namespace lucida::cli {
namespace {

namespace live = lab::live;

/// Its diagnostics go to stderr.
live::Program compiled(live::Compiler& compiler, const live::KernelSource& source, const Device& device) {
  live::Program program = compiler.compile(source, live::target_of(device));
  for (const live::Diagnostic& diagnostic : program.diagnostics)
    std::cerr << diagnostic_text(source, diagnostic) << '\n';
  return program;
}

void require_compiled(const live::Program& program) {
  if (!program.compiled()) throw Error(program.source.path.string() + " does not compile");
}

void check_sliders(const live::Program& program, const Params& params) {
  const std::vector<live::Slider>& sliders = program.directives.sliders;
  for (const auto& [name, value] : live::parse_sliders(params[&live::PictureSettings::sliders])) {
    const auto slider = std::ranges::find(sliders, name, &live::Slider::name);
    if (slider == sliders.end())
      throw UsageError(formatted("{} has no slider called {}", program.source.name(), in_quotes(name)));
    if (value < slider->min || value > slider->max)
      throw UsageError(
          formatted("the slider {} runs from {} to {}, not to {}", name, slider->min, slider->max, value));
  }
}

live::KernelSource chosen_source(const Options& options, const Params& params) {
  if (!options.kernel.empty()) return live::read_kernel(options.kernel);
  if (const std::string named = params[&live::PictureSettings::file]; !named.empty()) {
    throw Error(
        formatted("{} names a kernel, which is code and is not run unasked. To run it, add --kernel {}",
                  options.scene, project::shell_quoted(named)));
  }
  return live::example_source(params[&live::PictureSettings::example]);
}

/// The limit, and the rows of the same problem.
void race_built_in(KernelReport& report, const Params& params) {
  const live::Task& task = *report.program.directives.task;
  std::vector<render::VariantResult>& rows = report.rows;
  lab::find_demo(task.demo)->bench(report.device, {params}, [&rows](const render::VariantResult& row) {
    rows.push_back(row);
    return true;
  });
  report.settings = bench_settings(*lab::find_demo(task.demo), {params});
  render::VariantResult& own = report.race->row;
  own = live::placed_among(own, task, rows);
  std::erase_if(
      rows, [&own](const render::VariantResult& row) { return !row.is_limit && row.problem != own.problem; });
}

}  // namespace

void new_kernel(const Options& options) {
  const live::Task& task = live::find_task(options.task);
  const std::string text = live::starter_text(task, options.from, options.params);
  if (!claim_name(options.kernel))
    throw Error(options.kernel.string() + " exists already, and is left as it is");
  fill_claimed(options.kernel, text);
  print_new_kernel(options, task);
}

void check_kernel(const Options& options) {
  const live::KernelSource source = live::read_kernel(options.kernel);
  live::Compiler compiler;
  KernelReport report{.device = open_device(options)};
  report.program = compiled(compiler, source, report.device);
  if (options.sass && report.program.compiled()) report.sass = compiler.disassemble(report.program);
  print_kernel_check(options, report);
  require_compiled(report.program);
}

void bench_kernel(const Options& options) {
  project::Document document = open_scene(options).document;
  const live::KernelSource source = chosen_source(options, document.params);
  live::Compiler compiler;
  KernelReport report{.device = open_device(options)};
  const live::Program& program = report.program = compiled(compiler, source, report.device);
  for (const lab::DemoInfo* demo : options.demos) {
    if (program.compiled() && demo_name(demo) != program.directives.task->demo)
      throw UsageError(formatted("{} belongs to the demo '{}', and is timed with no other", source.name(),
                                 program.directives.task->demo));
  }
  if (!program.compiled()) {
    report.race = unraced(program, report.device);
  } else if (program.directives.is_picture()) {
    if (options.sweep) throw UsageError("--sweep is for kernels that race, not for pictures");
    check_sliders(program, options.params);
    document.demo = lab::kPictureDemo;
    load_for_bench(document);
    report.race = time_picture(program, report.device, {document.params, document.size}, document.scene);
  } else {
    live::Racer racer(report.device);
    report.race = racer.race(program, document.params);
    if (Progress progress; options.sweep)
      report.sweep = racer.sweep(program, document.params, compiler, progress);
    race_built_in(report, document.params);
  }
  report.rows.push_back(report.race->row);
  print_kernel_bench(options, report);
  require_compiled(program);
  if (report.race->row.status == render::VariantResult::Status::kWrong) {
    const std::string& note = report.race->row.note;
    throw Error(program.directives.is_picture() ? note : formatted("{}: {}", source.name(), note));
  }
}

std::shared_ptr<live::PictureKernel> picture_kernel(const Options& options,
                                                    const project::Document& document) {
  if (document.demo != lab::kPictureDemo) return nullptr;
  const live::KernelSource source = chosen_source(options, document.params);
  live::Compiler compiler;
  const auto program =
      std::make_shared<const live::Program>(compiled(compiler, source, Device::open(options.device)));
  require_compiled(*program);
  if (!program->directives.is_picture()) {
    throw UsageError(formatted("{} draws no picture: run `lucida bench --kernel {}`", source.name(),
                               project::shell_quoted(source.path.string())));
  }
  check_sliders(*program, options.params);
  return std::make_shared<live::PictureKernel>(program);
}

}  // namespace lucida::cli
