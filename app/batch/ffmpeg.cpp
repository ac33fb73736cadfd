#include "app/batch/ffmpeg.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

#include <spawn.h>
#include <sys/mman.h>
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

/// `streams` become its standard input, output and error.
pid_t spawn_ffmpeg(std::vector<std::string>& words, const std::array<int, 3>& streams) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  // In a group of its own, a terminal's Ctrl-C does not reach it, and is not taken for its failure.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  // A launcher may pass on "ignore", which would discard the child's status.
  std::signal(SIGCHLD, SIG_DFL);
  pid_t process = 0;
  const int code = posix_spawnp(&process, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) fail_to_run(code);
  return process;
}

}  // namespace

Ffmpeg::Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

Ffmpeg::Ffmpeg(std::vector<std::string> arguments)
    : output_(memfd_create("ffmpeg-output", MFD_CLOEXEC)),
      messages_(memfd_create("ffmpeg-messages", MFD_CLOEXEC)) {
  // A pair of sockets is a pipe that can be written to without the risk of a SIGPIPE.
  std::array<int, 2> ends{};
  if (output_.number < 0 || messages_.number < 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail_to_run(errno);
  input_.number = ends[0];
  const Descriptor far_end(ends[1]);
  // Without -xerror, older versions report success though they could not write the end of a file.
  arguments.insert(arguments.begin(),
                   {"ffmpeg", "-hide_banner", "-nostdin", "-loglevel", "error", "-xerror", "-y"});
  process_ = spawn_ffmpeg(arguments, {far_end.number, output_.number, messages_.number});
}

Ffmpeg::~Ffmpeg() {
  if (process_ == 0) return;
  kill(-process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Ffmpeg::feed(std::span<const u8> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_.number, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) fail(wait(Progress()));
    if (sent > 0) bytes = bytes.subspan(sent);
  }
}

void Ffmpeg::finish(const Progress& progress) {
  if (const int status = wait(progress); status != 0 || lseek(output_.number, 0, SEEK_END) <= 0) fail(status);
}

void Ffmpeg::read_output(const std::function<void(std::span<const u8>)>& take) const {
  Bytes piece(1 << 20);
  off_t at = 0;
  while (const ssize_t count = pread(output_.number, piece.data(), piece.size(), at)) {
    if (count < 0) fail_to_run(errno);
    take(std::span(piece).first(count));
    at += count;
  }
}

int Ffmpeg::wait(const Progress& progress) {
  shutdown(input_.number, SHUT_WR);
  int status = -1;
  while (process_ != 0 && waitpid(process_, &status, WNOHANG) == 0) {
    progress.check_cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  process_ = 0;
  return status;
}

void Ffmpeg::fail(int status) const {
  if (WIFSIGNALED(status)) throw Error(formatted("ffmpeg was ended by signal {}", WTERMSIG(status)));
  // The first line has the cause, and the rest what followed from it.
  std::string said(300, '\0');
  said.resize(std::max<ssize_t>(pread(messages_.number, said.data(), said.size(), 0), 0));
  said = without_controls(said.substr(0, said.find('\n')));
  if (!said.empty()) throw Error("ffmpeg failed: " + said);
  throw Error(status == 0 ? "ffmpeg stopped before the video was whole"
                          : formatted("ffmpeg failed with status {}", WEXITSTATUS(status)));
}

}  // namespace lucida::batch
