#include "app/io/assimp/isolation.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <memory>
#include <optional>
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

/// Not one that waits for a core or for the disk, nor one that is stopped.
bool is_asleep(pid_t child) {
  std::string line;
  std::getline(std::ifstream("/proc/" + std::to_string(child) + "/stat"), line);
  // The state follows the program's name, which is in brackets.
  return std::string_view(line).substr(line.rfind(')') + 1).starts_with(" S");
}

/// Returns waitpid's status, or nothing once it has killed a child that is deadlocked.
std::optional<int> wait_for(pid_t child, const Loading& loading) {
  constexpr int kDeadlockedPolls = 250;
  const auto end_child = [child] {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  };
  int status = -1;
  try {
    for (int asleep = 0; waitpid(child, &status, WNOHANG) == 0; asleep = is_asleep(child) ? asleep + 1 : 0) {
      loading.check_cancelled();
      if (asleep == kDeadlockedPolls) {
        end_child();
        return std::nullopt;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  } catch (const Cancelled&) {
    end_child();
    throw;
  }
  loading.check_cancelled();
  return status;
}

/// Returns waitpid's status.
int run_child(const std::function<Bytes()>& work, const Caps& caps, const Loading& loading, std::FILE* out) {
  // The C library frees malloc's locks in a child, but not the one that throwing and dlopen() share.
  constexpr int kTries = 5;
  for (int tried = 0; tried < kTries; ++tried) {
    const pid_t child = fork();
    if (child < 0) fail_to_start();
    if (child == 0) be_child(work, caps, out);
    if (const std::optional<int> status = wait_for(child, loading)) return *status;
  }
  throw Error("the library that reads the file does not respond");
}

}  // namespace

Bytes run_isolated(const std::function<Bytes()>& work, const Caps& caps, const Loading& loading) {
  const auto close_file = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close_file)> channel(
      fdopen(memfd_create("lucida-import", MFD_CLOEXEC), "w+"));
  if (!channel) fail_to_start();
  // A launcher may pass on "ignore", which would discard the child's status.
  std::signal(SIGCHLD, SIG_DFL);
  const int status = run_child(work, caps, loading, channel.get());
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
