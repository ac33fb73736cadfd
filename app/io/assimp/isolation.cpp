#include "app/io/assimp/isolation.h"

#include <algorithm>
#include <bit>
#include <csignal>
#include <fstream>
#include <thread>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "app/base/byte_reader.h"
#include "app/base/child_process.h"
#include "kernels/core/format.h"

// The child's standard input is a file in memory that holds the caps and then the input. Its standard output
// is one that gets an Outcome and then the result. Its exit status says nothing, since a host that ignores
// SIGCHLD never learns it.

namespace lucida::io::assimp {
namespace {

/// It is written last, so a child that dies leaves kCrashed.
enum Outcome : u8 { kCrashed, kDone, kError, kNoMemory, kTooSlow };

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

[[noreturn]] void answer(Outcome outcome, std::span<const u8> result = {}) {
  if (!write_at(STDOUT_FILENO, sizeof outcome, result)) outcome = kNoMemory;
  const u8 byte = outcome;
  _exit(write_at(STDOUT_FILENO, 0, {&byte, 1}) ? 0 : 1);
}

/// False if it was still running at the limit. It counts its naps, so time for which the whole job is
/// suspended is not held against the child.
bool wait_for(ChildProcess& child, u64 seconds, const Loading& loading) {
  for (u64 ms = 0; !child.poll(); ++ms) {
    loading.check_cancelled();
    if (ms == 1000 * seconds) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  loading.check_cancelled();
  return true;
}

[[noreturn]] void fail_as_too_slow(u64 seconds) {
  throw Error(formatted("the file is damaged: reading it did not end within {} s", seconds));
}

}  // namespace

void serve_isolated(const std::function<Bytes(std::span<const u8>)>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGXCPU, [](int) { answer(kTooSlow); });
  // assimp would catch the exception, and go on without the picture or the mesh that it was reading.
  std::set_new_handler([] { answer(kNoMemory); });
  const auto size = static_cast<std::size_t>(lseek(STDIN_FILENO, 0, SEEK_END));
  const void* mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
  if (mapped == MAP_FAILED) answer(kNoMemory);
  try {
    ByteReader in({static_cast<const u8*>(mapped), size});
    const auto caps = in.read<Caps>();
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, caps.cpu_seconds);
    lower_limit(RLIMIT_AS, mapped_bytes() + caps.memory_bytes);
    answer(kDone, work(in.rest()));
  } catch (const std::bad_alloc&) {
    answer(kNoMemory);
  } catch (const std::exception& error) {
    answer(kError, as_bytes(error.what()));
  }
}

Bytes run_isolated(std::vector<std::string> command, std::initializer_list<std::span<const u8>> input,
                   const Caps& caps, const Loading& loading) {
  const Descriptor request = memory_file(std::bit_cast<std::array<u8, sizeof caps>>(caps));
  for (std::size_t at = sizeof caps; const std::span<const u8> piece : input) {
    if (!write_at(request.number(), at, piece)) throw std::bad_alloc();
    at += piece.size();
  }
  const Descriptor reply = memory_file(std::array<u8, 1>{kCrashed});
  // The C library's last words would only confuse the message.
  const Descriptor unread = memory_file();
  ChildProcess child(std::move(command), {request.number(), reply.number(), unread.number()});
  if (!wait_for(child, caps.wall_seconds, loading)) fail_as_too_slow(caps.wall_seconds);

  Bytes result = contents_of(reply);
  const u8 outcome = result.front();
  result.erase(result.begin());
  switch (outcome) {
    case kDone:
      return result;
    case kError:
      throw Error(std::string(as_text(result)));
    case kNoMemory:
      throw Error(formatted(
          "the model unpacks to more than the {} MiB that a file of its size may, or does not fit in memory",
          caps.memory_bytes >> 20U));
    case kTooSlow:
      fail_as_too_slow(caps.cpu_seconds);
    default:
      throw Error("the file is damaged: the library that reads it gave up");
  }
}

}  // namespace lucida::io::assimp
