// Compiles a user's file for a GPU, with or without one, and gives each error its line.
#pragma once

#include "app/lab/live/program.h"
#include "app/lab/live/worker.h"

namespace lucida::lab::live {

/// Throws an Error that names the file.
KernelSource read_kernel(const std::filesystem::path& path);

class Compiler {
 public:
  /// Errors in the text are the program's diagnostics. It throws only if it could not try.
  Program compile(const KernelSource& source, const TargetGpu& gpu, const Progress& progress = {});
  /// The machine code. Throws an Error if nvdisasm is not installed.
  std::string disassemble(const Program& program, const Progress& progress = {});

 private:
  Worker worker_{"cpu"};
};

/// As compilers print it: "FILE:LINE: error: MESSAGE".
std::string diagnostic_text(const KernelSource& source, const Diagnostic& diagnostic);

}  // namespace lucida::lab::live
