// Every parameter of the program, in the order that users see them, and their keys for flags and files.
#pragma once

#include <string_view>
#include <vector>

#include "app/base/params.h"

namespace lucida::lab {

struct WindowSettings {
  bool host_copy = false;
  bool vsync = true;

  static const Fields<WindowSettings>& fields();
};

struct BenchSettings {
  int runs = 9;
  double time_limit = 2;

  static const Fields<BenchSettings>& fields();
};

/// Those that the path tracer and the lab share: the limits, the seed, the look, window.* and bench.*.
const std::vector<Param>& common_params();
/// The rest of Settings.
const std::vector<Param>& path_tracer_params();
/// Both lists, then each demo's.
const std::vector<Param>& all_params();

/// Throws a UsageError for an unknown key.
Param find_param(std::string_view key);
/// Reads "KEY=VALUE", as --set takes it.
void assign(Params& params, std::string_view assignment);

}  // namespace lucida::lab
