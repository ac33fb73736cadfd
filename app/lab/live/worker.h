// A second process of this program that compiles or runs users' kernels. A fault ruins a process's CUDA
// context, and only ending the process stops a kernel, so neither may happen in the viewer's own.
#pragma once

#include <memory>
#include <string>

#include "kernels/core/progress.h"

namespace lucida::lab::live {

struct Message;

/// With this and a device's id as its arguments, the program calls serve().
constexpr const char* kWorkerArgument = "--kernel-worker";

/// The user's kernel is to blame.
class KernelFailure : public Error {
 public:
  enum class Kind { kFault, kTimeout, kRefused };

  KernelFailure(Kind cause, const std::string& message) : Error(message), kind(cause) {}
  Kind kind;
};

/// Used from one thread at a time.
class Worker {
 public:
  /// Starts at once, so that it has opened the device by the first call.
  explicit Worker(std::string device);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// Waits for the reply. Each launch of the user's kernel has `limit_seconds`. After a KernelFailure or any
  /// other exception, a fresh process has taken the old one's place.
  Message call(const Message& request, double limit_seconds, const Progress& progress = {});
  /// What kernels have printed since the last call of this, up to a few kilobytes.
  std::string take_output();

 private:
  struct Process;

  Message exchange(const Message& request, double limit_seconds, const Progress& progress);
  void collect_output();

  std::string device_;
  std::string output_;
  std::unique_ptr<Process> process_;
};

/// The worker's side: answers requests on its standard input until that closes.
[[noreturn]] void serve(const std::string& device);

/// For the worker's side: so many launches of the user's kernel follow, and the time limit runs. `when`
/// completes "the kernel faulted": "at n = 33". With none, the limit stops.
void announce_launches(int count, const std::string& when = {});

}  // namespace lucida::lab::live
