// Where work runs: the CPU, or one CUDA GPU with a stream of its own.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct CUstream_st;

namespace lucida {

/// A cheap handle; copies share the stream. A thread calls activate() before it uses a Device that another
/// thread opened.
class Device {
 public:
  enum class Priority { kNormal, kHigh };

  /// The CPU.
  Device() = default;
  static Device cuda(int ordinal, Priority priority = Priority::kNormal);
  /// Opens "auto", "cpu", "cuda" or "cuda:N". Throws UsageError for any other name, Error for a missing GPU.
  static Device open(std::string_view name);

  bool is_cuda() const { return ordinal_ >= 0; }
  int ordinal() const { return ordinal_; }
  CUstream_st* stream() const { return stream_.get(); }
  /// "cpu" or "cuda:N", as open() takes it.
  std::string id() const;
  /// Multiprocessors of a GPU, threads of the CPU.
  int processors() const;

  void activate() const;
  void synchronize() const;

 private:
  int ordinal_ = -1;
  int multiprocessors_ = 0;
  std::shared_ptr<CUstream_st> stream_;
};

struct GpuProbe {
  int count = 0;
  /// Why there is no GPU, if count is 0.
  std::string reason;
};

/// Never throws: any error while probing means that there is no GPU.
GpuProbe probe_gpus();

}  // namespace lucida
