// Another program that this one has started, and the file descriptors that join the two.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/base/file_bytes.h"

namespace lucida {

/// Owns a file descriptor. Those that the functions below make are not inherited, and a failure throws
/// std::system_error.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

/// False if it fails. The file's position stays.
bool write_at(int file, std::size_t offset, std::span<const u8> bytes);
/// A file with no name, in memory.
Descriptor memory_file(std::span<const u8> contents = {});
/// The whole of one, wherever its position is.
Bytes contents_of(const Descriptor& memory_file);
/// A pipe that runs both ways, and can be written to without the risk of a SIGPIPE.
std::array<Descriptor, 2> socket_pair();
/// False if the other end has gone.
bool send_all(int socket, std::span<const u8> bytes);

class ChildProcess {
 public:
  /// Looks for words[0] on the PATH. `streams` become its standard input, output and error. Throws
  /// std::system_error if it cannot start.
  ChildProcess(std::vector<std::string> words, const std::array<int, 3>& streams);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills it, and all that it has started, if it is still running.
  ~ChildProcess();

  /// Its status as waitpid() gives it, once it has ended; -1 if that was lost.
  std::optional<int> poll();

 private:
  int process_ = 0;
  std::optional<int> status_;
};

}  // namespace lucida
