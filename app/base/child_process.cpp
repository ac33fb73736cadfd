#include "app/base/child_process.h"

#include <csignal>
#include <system_error>

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lucida {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool write_at(int file, std::size_t offset, std::span<const u8> bytes) {
  // One call writes at most 2 GiB.
  while (!bytes.empty()) {
    const ssize_t written = pwrite(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0) return false;
    offset += written;
    bytes = bytes.subspan(written);
  }
  return true;
}

Descriptor memory_file(std::span<const u8> contents) {
  Descriptor file(memfd_create("lucida", MFD_CLOEXEC));
  if (file.number() < 0 || !write_at(file.number(), 0, contents))
    throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
  return file;
}

Bytes contents_of(const Descriptor& memory_file) {
  return read_file("/proc/self/fd/" + std::to_string(memory_file.number()));
}

std::array<Descriptor, 2> socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pair of sockets");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool send_all(int socket, std::span<const u8> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes = bytes.subspan(sent);
  }
  return true;
}

ChildProcess::ChildProcess(std::vector<std::string> words, const std::array<int, 3>& streams) {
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
  const int code = posix_spawnp(&process_, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) throw std::system_error(code, std::generic_category(), "cannot run " + words.front());
}

ChildProcess::~ChildProcess() {
  if (poll()) return;
  kill(-process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

std::optional<int> ChildProcess::poll() {
  if (int status = -1; !status_ && waitpid(process_, &status, WNOHANG) != 0) status_ = status;
  return status_;
}

}  // namespace lucida
