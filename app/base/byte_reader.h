// A cursor over bytes that throws instead of running past their end.
#pragma once

#include <bit>

#include "app/base/file_bytes.h"
#include "kernels/core/error.h"

namespace lucida {

static_assert(std::endian::native == std::endian::little, "the file readers assume a little-endian host");

constexpr const char* kCutShort = "the file is cut short";

class ByteReader {
 public:
  explicit ByteReader(std::span<const u8> bytes) : rest_(bytes) {}

  std::span<const u8> rest() const { return rest_; }

  void require(u64 count) const {
    if (count > rest_.size()) throw Error(kCutShort);
  }

  std::span<const u8> take(u64 count) {
    require(count);
    const std::span<const u8> taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  /// Little-endian.
  template <class T>
  T read() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  /// The text up to the next line end, which is skipped.
  std::string_view line() {
    std::string_view text = as_text(take(as_text(rest_).find('\n')));
    take(1);
    if (text.ends_with('\r')) text.remove_suffix(1);
    return text;
  }

 private:
  std::span<const u8> rest_;
};

}  // namespace lucida
