#include "app/base/new_file.h"

#include <cstdio>

#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida {

bool claim_name(const std::filesystem::path& path) {
  if (std::FILE* file = std::fopen(path.c_str(), "wxe")) {
    std::fclose(file);
    return true;
  }
  if (const int code = errno; code != EEXIST)
    throw Error(formatted("cannot write {}: {}", path.string(), std::generic_category().message(code)));
  return false;
}

std::filesystem::path claim_numbered(const std::function<std::filesystem::path(int)>& name) {
  for (int number = 1;; ++number) {
    if (std::filesystem::path path = name(number); claim_name(path)) return path;
  }
}

void fill_claimed(const std::filesystem::path& path, std::string_view text) {
  try {
    write_file(path, as_bytes(text));
  } catch (const Error&) {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
    throw;
  }
}

}  // namespace lucida
