// Messages between Lucida and a worker process, over a socket.
#pragma once

#include <functional>
#include <optional>

#include <nlohmann/json.hpp>

#include "app/base/file_bytes.h"

namespace lucida::lab::live {

struct Message {
  nlohmann::json fields;
  /// Plain arrays, which would be slow to encode.
  std::vector<Bytes> blobs;
};

/// False if the other end has gone.
bool send_message(int socket, const Message& message);
/// Nothing if the other end has gone. `waiting` is called every few milliseconds until then, and may throw.
std::optional<Message> receive_message(int socket, const std::function<void()>& waiting = {});

template <class T>
Bytes blob_of(std::span<const T> elements) {
  const auto* first = reinterpret_cast<const u8*>(elements.data());
  return {first, first + elements.size_bytes()};
}

template <class T>
std::span<const T> elements_of(const Bytes& blob) {
  return {reinterpret_cast<const T*>(blob.data()), blob.size() / sizeof(T)};
}

}  // namespace lucida::lab::live
