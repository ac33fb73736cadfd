#include "app/viewer/session/kernels/kernel_draft.h"

namespace lucida::viewer {

void KernelDraft::replace(lab::live::KernelSource source, std::unique_ptr<KernelFile> file, bool held) {
  source_ = std::move(source);
  file_ = std::move(file);
  ++generation_;
  held_ = held;
  due_ = is_open();
  latest_ = good_ = nullptr;
  compiling_.cancel();
}

void KernelDraft::update(const lab::live::TargetGpu& gpu) {
  if (std::optional<std::string> sass = disassembling_.poll()) sass_ = std::move(*sass);
  if (std::optional<SharedProgram> compiled = compiling_.poll()) {
    latest_ = std::move(*compiled);
    if (latest_->compiled()) good_ = latest_;
  }
  if (file_) file_->update();
  if (file_ && file_->saved() != source_.text) {
    source_.text = file_->saved();
    due_ = true;
  }
  if (std::exchange(gpu_name_, gpu.name) != gpu.name) {
    good_ = nullptr;
    due_ = is_open();
  }
  if (held_ || !std::exchange(due_, false)) return;
  if (!compiler_) compiler_.emplace();
  compiling_.request([this, source = source_, gpu](Progress& progress) {
    lab::live::Program program{.source = source};
    try {
      program = compiler_->compile(source, gpu, progress);
    } catch (const Error& error) {
      program.diagnostics = {{.message = error.what()}};
    }
    return std::make_shared<const lab::live::Program>(std::move(program));
  });
}

const std::string& KernelDraft::sass() {
  if (std::exchange(disassembled_, good_) == good_) return sass_;
  sass_.clear();
  disassembling_.cancel();
  if (!good_) return sass_;
  disassembling_.request([program = good_](Progress& progress) -> std::string {
    try {
      return lab::live::Compiler().disassemble(*program, progress);
    } catch (const Error& error) {
      return std::string("// ") + error.what();
    }
  });
  return sass_;
}

}  // namespace lucida::viewer
