// Runs a parser that Lucida cannot vouch for as another program, where a crash, an endless loop or a false
// size ends nothing but that process.
#pragma once

#include <functional>
#include <initializer_list>

#include "app/io/reading/loading.h"

namespace lucida::io::assimp {

struct Caps {
  /// On top of what the child needs to start and to hold its input.
  u64 memory_bytes = 0;
  u64 cpu_seconds = 0;
  /// For a child that waits, or has been stopped.
  u64 wall_seconds = 0;
};

/// Starts `command`, which is to call serve_isolated() on the pieces of `input`, joined. Returns what its
/// work returns, and throws the Error that it throws. Cancelling kills it.
Bytes run_isolated(std::vector<std::string> command, std::initializer_list<std::span<const u8>> input,
                   const Caps& caps, const Loading& loading);

/// The child's side.
[[noreturn]] void serve_isolated(const std::function<Bytes(std::span<const u8> input)>& work);

}  // namespace lucida::io::assimp
