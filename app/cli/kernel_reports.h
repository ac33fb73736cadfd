// What the commands for a user's own kernel print on stdout, in the format that the options ask for.
#pragma once

#include "app/cli/options.h"
#include "app/lab/live/race.h"

namespace lucida::cli {

struct KernelReport {
  Device device;
  lab::live::Program program;
  std::string sass;

  // Of `bench`.
  std::optional<lab::live::RaceResult> race;
  std::string settings;
  /// The built-in ones, then the kernel's.
  std::vector<render::VariantResult> rows;
  std::vector<lab::live::SweepPoint> sweep;
};

void print_new_kernel(const Options& options, const lab::live::Task& task);
void print_kernel_check(const Options& options, const KernelReport& report);
void print_kernel_bench(const Options& options, const KernelReport& report);

}  // namespace lucida::cli
