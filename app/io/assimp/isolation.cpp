#include "app/io/assimp/isolation.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <memory>
#include <thread>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lucida::io::assimp {
namespace {

/// The child's exit status.
enum Outcome { kDone = 0, kError = 101, kUsageError, kNoMemory };

[[noreturn]] void fail_to_start() {
  throw Error("cannot start the reader: " + std::generic_category().message(errno));
}

u64 mapped_bytes() {
  u64 pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

template <class Resource>
void lower_limit(Resource resource, u64 value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min<u64>(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

[[noreturn]] void be_child(const std::function<Bytes()>& work, const Caps& caps, std::FILE* out) {
  const auto finish = [out](Outcome outcome, std::span<const u8> bytes) {
    const bool written = std::fwrite(bytes.data(), 1, bytes.size(), out) == bytes.size();
    _exit(written && std::fflush(out) == 0 ? outcome : kNoMemory);
  };
  try {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The C library's last words would only confuse the parent's message.
    close(STDERR_FILENO);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, caps.cpu_seconds);
    lower_limit(RLIMIT_AS, mapped_bytes() + caps.memory_bytes);
    finish(kDone, work());
  } catch (const UsageError& error) {
    finish(kUsageError, as_bytes(error.what()));
  } catch (const std::bad_alloc&) {
    _exit(kNoMemory);
  } catch (const std::exception& error) {
    finish(kError, as_bytes(error.what()));
  } catch (...) {
    _exit(1);
  }
  _exit(1);
}

/// Returns waitpid's status.
int wait_for(pid_t child, const Loading& loading) {
  int status = -1;
  try {
    while (waitpid(child, &status, WNOHANG) == 0) {
      loading.check_cancelled();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  } catch (const Cancelled&) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    throw;
  }
  loading.check_cancelled();
  return status;
}

}  // namespace

Bytes run_isolated(const std::function<Bytes()>& work, const Caps& caps, const Loading& loading) {
  const auto close_file = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close_file)> channel(
      fdopen(memfd_create("lucida-import", MFD_CLOEXEC), "w+"));
  if (!channel) fail_to_start();
  // A launcher may pass on "ignore", which would discard the child's status.
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = fork();
  if (child < 0) fail_to_start();
  if (child == 0) be_child(work, caps, channel.get());

  const int status = wait_for(child, loading);
  const int file = fileno(channel.get());
  Bytes bytes(lseek(file, 0, SEEK_END));
  lseek(file, 0, SEEK_SET);
  if (!bytes.empty()) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), channel.get()));

  switch (WIFEXITED(status) ? WEXITSTATUS(status) : -1) {
    case kDone:
      return bytes;
    case kError:
      throw Error(std::string(as_text(bytes)));
    case kUsageError:
      throw UsageError(std::string(as_text(bytes)));
    case kNoMemory:
      throw Error("the model unpacks to more than the " + std::to_string(caps.memory_bytes >> 20U) +
                  " MiB that a file of its size may, or does not fit in memory");
    default:
      const bool too_slow = WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU;
      throw Error(too_slow ? "the file is damaged: reading it did not end within " +
                                 std::to_string(caps.cpu_seconds) + " s"
                           : "the file is damaged: the library that reads it gave up");
  }
}

}  // namespace lucida::io::assimp
