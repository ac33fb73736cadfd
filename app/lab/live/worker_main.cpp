// The worker's side of worker.h.
#include <cstdio>
#include <thread>

#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "app/lab/live/channel.h"
#include "app/lab/live/nvrtc.h"
#include "app/lab/live/picture_runner.h"
#include "app/lab/live/race_runner.h"
#include "app/lab/live/worker.h"
#include "kernels/exec/check.h"

namespace lucida::lab::live {
namespace {

/// Even in the middle of a kernel that never ends.
void exit_with_parent() {
  pollfd hung_up{STDIN_FILENO, POLLRDHUP, 0};
  while (poll(&hung_up, 1, -1) < 0) continue;
  _exit(0);
}

void answer_requests(const Device& device) {
  PictureRunner pictures(device);
  while (const std::optional<Message> request = receive_message(STDIN_FILENO)) {
    const std::string job = request->fields.at("job");
    const Message reply = job == "compile"       ? answer_compile(*request)
                          : job == "disassemble" ? answer_disassemble(*request)
                          : job == "race"        ? answer_race(device, *request)
                                                 : pictures.answer(job, *request);
    std::fflush(nullptr);
    send_message(STDIN_FILENO, reply);
  }
}

}  // namespace

void announce_launches(int count, const std::string& when) {
  send_message(STDIN_FILENO, {{{"launches", count}, {"when", when}}});
}

void serve(const std::string& device) {
  prctl(PR_SET_NAME, "lucida-kernel");
  std::thread(exit_with_parent).detach();
  try {
    answer_requests(Device::open(device));
  } catch (const std::exception& error) {
    nlohmann::json fields = {{"error", error.what()},
                             {"refused", dynamic_cast<const KernelFailure*>(&error) != nullptr}};
    if (const auto* cuda = dynamic_cast<const CudaError*>(&error)) {
      fields["cuda"] = cuda->code();
      cudaDeviceReset();  // ends this process's context in good order, before it is killed
    }
    std::fflush(nullptr);
    send_message(STDIN_FILENO, {std::move(fields)});
    // A failure to open the device is the answer to a request that is yet to come.
    while (receive_message(STDIN_FILENO)) continue;
  }
  _exit(0);
}

}  // namespace lucida::lab::live
