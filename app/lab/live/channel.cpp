#include "app/lab/live/channel.h"

#include <poll.h>
#include <unistd.h>

#include "app/base/child_process.h"

namespace lucida::lab::live {
namespace {

constexpr int kWaitingMs = 10;

bool send_blob(int socket, std::span<const u8> bytes) {
  const u64 size = bytes.size();
  return send_all(socket, blob_of(std::span(&size, 1))) && send_all(socket, bytes);
}

bool receive_all(int socket, std::span<u8> bytes, const std::function<void()>& waiting) {
  while (!bytes.empty()) {
    if (pollfd readable{socket, POLLIN, 0}; waiting && poll(&readable, 1, kWaitingMs) <= 0) {
      waiting();
      continue;
    }
    const ssize_t count = read(socket, bytes.data(), bytes.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) bytes = bytes.subspan(count);
  }
  return true;
}

bool receive_blob(int socket, Bytes& blob, const std::function<void()>& waiting) {
  u64 size = 0;
  if (!receive_all(socket, {reinterpret_cast<u8*>(&size), sizeof(size)}, waiting)) return false;
  blob.resize(size);
  return receive_all(socket, blob, waiting);
}

}  // namespace

// CBOR, unlike JSON, carries text that is not UTF-8, and NaN.

bool send_message(int socket, const Message& message) {
  bool sent = send_blob(socket, nlohmann::json::to_cbor({message.blobs.size(), message.fields}));
  for (const Bytes& blob : message.blobs) sent = sent && send_blob(socket, blob);
  return sent;
}

std::optional<Message> receive_message(int socket, const std::function<void()>& waiting) {
  Bytes encoded;
  if (!receive_blob(socket, encoded, waiting)) return std::nullopt;
  nlohmann::json head = nlohmann::json::from_cbor(encoded);
  Message message;
  message.fields = std::move(head[1]);
  message.blobs.resize(head[0]);
  for (Bytes& blob : message.blobs) {
    if (!receive_blob(socket, blob, waiting)) return std::nullopt;
  }
  return message;
}

}  // namespace lucida::lab::live
