// A user's kernel as it came out of the compiler.
#pragma once

#include <filesystem>

#include "app/base/file_bytes.h"
#include "app/lab/live/directives.h"
#include "app/lab/live/occupancy.h"

namespace lucida::lab::live {

struct KernelSource {
  /// For messages, and for finding the headers beside it. It need not exist.
  std::filesystem::path path;
  std::string text;

  std::string name() const { return path.filename().string(); }
};

struct Program {
  KernelSource source;
  Directives directives;
  std::vector<Diagnostic> diagnostics;
  /// The GPU that it is for, and its compute capability: 90 for 9.0.
  std::string gpu;
  int architecture = 0;
  double compile_ms = 0;

  // Empty if it has errors.
  Bytes cubin;
  /// With its line tables, and as people read it.
  std::string ptx;
  std::string ptx_listing;
  /// The kernel's symbol.
  std::string entry;
  Resources resources;
  Occupancy occupancy;

  bool compiled() const { return !cubin.empty(); }
};

}  // namespace lucida::lab::live
