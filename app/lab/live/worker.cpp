#include "app/lab/live/worker.h"

#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "app/base/child_process.h"
#include "app/base/wording.h"
#include "app/lab/live/channel.h"
#include "kernels/core/format.h"
#include "kernels/exec/check.h"
#include "kernels/exec/timer.h"

namespace lucida::lab::live {
namespace {

/// For each step that is not the user's kernel running, such as compiling it or checking its answer.
constexpr double kPatienceSeconds = 120;
constexpr std::size_t kMostOutput = 4096;

/// Empty if the code is none that a kernel can cause.
std::string fault_of(cudaError_t code) {
  switch (code) {
    case cudaErrorIllegalAddress:
      return "read or wrote memory that is not its own, such as far outside an array";
    case cudaErrorInvalidAddressSpace:
    case cudaErrorLaunchFailure:
    case cudaErrorIllegalInstruction:
    case cudaErrorInvalidPc:
    case cudaErrorHardwareStackError:
      return formatted("faulted ({})", cudaGetErrorString(code));
    case cudaErrorMisalignedAddress:
      return "used a misaligned address: a float4 must lie at a multiple of 16 bytes";
    case cudaErrorAssert:
      return "failed an assert";
    case cudaErrorLaunchTimeout:
      return "was stopped by the display's watchdog";
    default:
      return {};
  }
}

[[noreturn]] void throw_failure(const nlohmann::json& reply, const std::string& when) {
  const std::string message = reply["error"];
  if (reply.value("refused", false)) throw KernelFailure(KernelFailure::Kind::kRefused, message);
  const std::string fault = fault_of(reply.value("cuda", cudaSuccess));
  if (fault.empty() || when.empty()) throw Error(message);
  throw KernelFailure(KernelFailure::Kind::kFault, formatted("{} the kernel {}", when, fault));
}

/// A full pipe drops what is written to it, so no printf in a kernel can block or fill the memory.
std::array<Descriptor, 2> lossy_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace

struct Worker::Process {
  explicit Process(const std::string& device)
      : child({"/proc/self/exe", kWorkerArgument, device},
              {sockets[1].number(), output[1].number(), output[1].number()}) {
    sockets[1] = Descriptor();
  }

  std::array<Descriptor, 2> sockets = socket_pair();
  std::array<Descriptor, 2> output = lossy_pipe();
  ChildProcess child;
};

Worker::Worker(std::string device)
    : device_(std::move(device)), process_(std::make_unique<Process>(device_)) {}

Worker::~Worker() = default;

Message Worker::exchange(const Message& request, double limit_seconds, const Progress& progress) {
  const int socket = process_->sockets[0].number();
  int launches = 0;
  std::string when;
  constexpr const char* kEnded = "the kernel's process ended without an answer";
  if (!send_message(socket, request)) throw Error(kEnded);
  while (true) {
    const Stopwatch watch;
    const auto waiting = [&] {
      progress.check_cancelled();
      if (watch.ms() < 1000 * (launches > 0 ? launches * limit_seconds : kPatienceSeconds)) return;
      if (launches == 0)
        throw Error(formatted("the kernel's process gave no answer in {} s", kPatienceSeconds));
      throw KernelFailure(KernelFailure::Kind::kTimeout,
                          formatted("{} the kernel ran for longer than its limit of {} s, and was stopped",
                                    when, plain_number(limit_seconds, 3)));
    };
    std::optional<Message> reply = receive_message(socket, waiting);
    if (!reply) throw Error(kEnded);
    if (reply->fields.contains("error")) throw_failure(reply->fields, when);
    if (!reply->fields.contains("launches")) return std::move(*reply);
    launches = reply->fields["launches"];
    if (launches > 0) when = reply->fields["when"];
  }
}

Message Worker::call(const Message& request, double limit_seconds, const Progress& progress) {
  if (!process_ || process_->child.poll()) process_ = std::make_unique<Process>(device_);
  try {
    Message reply = exchange(request, limit_seconds, progress);
    collect_output();
    return reply;
  } catch (const std::exception&) {
    collect_output();
    // The old one leaves the GPU before the new one opens it.
    process_.reset();
    process_ = std::make_unique<Process>(device_);
    throw;
  }
}

void Worker::collect_output() {
  std::array<char, 1 << 16> piece;
  const ssize_t count = read(process_->output[0].number(), piece.data(), piece.size());
  if (count > 0) output_.append(piece.data(), std::min<std::size_t>(count, kMostOutput - output_.size()));
}

std::string Worker::take_output() { return std::exchange(output_, {}); }

}  // namespace lucida::lab::live
