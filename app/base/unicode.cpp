#include "app/base/unicode.h"

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include <iconv.h>
#include <utf8proc.h>

#include "app/base/text.h"

namespace lucida {
namespace {

std::optional<std::string> mapped(std::string_view text, utf8proc_option_t options) {
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             std::ssize(text), &result, options);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(result, std::free);
  if (size == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  if (size < 0) return std::nullopt;
  return std::string(result, result + size);
}

}  // namespace

std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding) {
  const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", encoding), iconv_close);
  char* in = const_cast<char*>(bytes.data());
  std::size_t unread = bytes.size();
  std::string text;
  while (unread > 0) {
    std::array<char, 4096> piece{};
    char* out = piece.data();
    std::size_t room = piece.size();
    if (iconv(converter.get(), &in, &unread, &out, &room) == SIZE_MAX && errno != E2BIG) return std::nullopt;
    text.append(piece.data(), out);
  }
  return text;
}

std::optional<std::string> composed(std::string_view text) { return mapped(text, UTF8PROC_COMPOSE); }

std::string folded(std::string_view name) {
  std::optional<std::string> key =
      mapped(name, static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  return key ? std::move(*key) : lower_case(name);
}

}  // namespace lucida
