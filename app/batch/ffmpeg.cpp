#include "app/batch/ffmpeg.h"

#include <algorithm>
#include <array>
#include <thread>

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/base/wording.h"
#include "kernels/core/format.h"

namespace lucida::batch {
namespace {

[[noreturn]] void fail_to_run(int code) {
  if (code == ENOENT) {
    throw Error(
        "a video needs the program ffmpeg, which is not on the PATH. Install it (on Debian and Ubuntu: apt "
        "install ffmpeg), or export numbered .png frames");
  }
  throw Error("cannot run ffmpeg: " + std::generic_category().message(code));
}

}  // namespace

Ffmpeg::Ffmpeg(std::vector<std::string> arguments) {
  // Without -xerror, older versions report success though they could not write the end of a file.
  arguments.insert(arguments.begin(),
                   {"ffmpeg", "-hide_banner", "-nostdin", "-loglevel", "error", "-xerror", "-y"});
  std::array<Descriptor, 2> ends = socket_pair();
  input_ = std::move(ends[0]);
  try {
    process_.emplace(std::move(arguments),
                     std::array{ends[1].number(), output_.number(), messages_.number()});
  } catch (const std::system_error& error) {
    fail_to_run(error.code().value());
  }
}

void Ffmpeg::feed(std::span<const u8> bytes) {
  if (!send_all(input_.number(), bytes)) fail(wait(Progress()));
}

void Ffmpeg::finish(const Progress& progress) {
  if (const int status = wait(progress); status != 0 || lseek(output_.number(), 0, SEEK_END) <= 0)
    fail(status);
}

void Ffmpeg::read_output(const std::function<void(std::span<const u8>)>& take) const {
  Bytes piece(1 << 20);
  off_t at = 0;
  while (const ssize_t count = pread(output_.number(), piece.data(), piece.size(), at)) {
    if (count < 0) fail_to_run(errno);
    take(std::span(piece).first(count));
    at += count;
  }
}

int Ffmpeg::wait(const Progress& progress) {
  shutdown(input_.number(), SHUT_WR);
  while (!process_->poll()) {
    progress.check_cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return *process_->poll();
}

void Ffmpeg::fail(int status) const {
  if (WIFSIGNALED(status)) throw Error(formatted("ffmpeg was ended by signal {}", WTERMSIG(status)));
  // The first line has the cause, and the rest what followed from it.
  std::string said(300, '\0');
  said.resize(std::max<ssize_t>(pread(messages_.number(), said.data(), said.size(), 0), 0));
  said = without_controls(said.substr(0, said.find('\n')));
  if (!said.empty()) throw Error("ffmpeg failed: " + said);
  throw Error(status == 0 ? "ffmpeg stopped before the video was whole"
                          : formatted("ffmpeg failed with status {}", WEXITSTATUS(status)));
}

}  // namespace lucida::batch
