// A user's kernel or an example, compiled in the background whenever it is saved.
#pragma once

#include "app/lab/live/compiler.h"
#include "app/viewer/session/background.h"
#include "app/viewer/session/kernels/kernel_file.h"

namespace lucida::viewer {

using SharedProgram = std::shared_ptr<const lab::live::Program>;

class KernelDraft {
 public:
  /// `file` is null for an example. One that is `held` is shown, but not compiled until release().
  void replace(lab::live::KernelSource source, std::unique_ptr<KernelFile> file, bool held = false);
  void release() { held_ = false; }
  bool held() const { return held_; }

  bool is_open() const { return !source_.path.empty(); }
  /// Grows by one with each replace().
  int generation() const { return generation_; }
  KernelFile* file() const { return file_.get(); }
  /// What is saved.
  const lab::live::KernelSource& source() const { return source_; }

  /// Call once a frame. Throws an Error if the file cannot be read.
  void update(const lab::live::TargetGpu& gpu);
  /// Although the text is the same.
  void compile_again() { due_ = true; }
  bool compiling() const { return compiling_.busy(); }
  bool busy() const { return compiling() || disassembling_.busy(); }
  /// The last attempt, and the last that compiled. Each is null until there is one.
  const SharedProgram& latest() const { return latest_; }
  const SharedProgram& good() const { return good_; }
  /// Of good(), or why there is none. The first call starts to make it, and it is empty until then.
  const std::string& sass();

 private:
  lab::live::KernelSource source_;
  std::unique_ptr<KernelFile> file_;
  int generation_ = 0;
  bool held_ = false;
  bool due_ = false;
  std::string gpu_name_;
  SharedProgram latest_;
  SharedProgram good_;
  SharedProgram disassembled_;
  std::string sass_;
  /// It outlives each file, with NVRTC loaded.
  std::optional<lab::live::Compiler> compiler_;
  Background<SharedProgram> compiling_;
  Background<std::string> disassembling_;
};

}  // namespace lucida::viewer
