#include "app/image/file_bytes.h"

#include <cerrno>
#include <fstream>
#include <random>

#include "kernels/core/error.h"

namespace lucida {

namespace fs = std::filesystem;

Bytes read_file(const fs::path& path) {
  const auto failure = [&](const std::string& cause) { return Error(path.string() + ": " + cause); };
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw failure(error.message());
  if (fs::is_directory(status)) throw failure("is a folder, not a file");
  if (!fs::is_regular_file(status)) throw failure("is not a regular file");

  std::ifstream file(path, std::ios::binary);
  if (!file) throw failure(std::generic_category().message(errno));
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw failure(error.message());
  Bytes bytes(size);
  if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    throw failure("could not be read to its end");
  }
  return bytes;
}

void write_file(const fs::path& path, std::span<const u8> bytes) {
  const auto failure = [&](const std::string& cause) {
    return Error("cannot write " + path.string() + ": " + cause);
  };
  std::error_code error;
  // Following a link replaces the file that it names, and keeps the link.
  const fs::path target = fs::weakly_canonical(path, error);
  if (error) throw failure(error.message());
  const fs::file_status old = fs::status(target, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) throw failure("it is not a regular file");

  const fs::path draft = target.parent_path() / (".lucida-" + std::to_string(std::random_device()()));
  std::ofstream file(draft, std::ios::binary);
  file << as_text(bytes);
  file.close();
  error = file ? std::error_code() : std::error_code(errno, std::generic_category());
  std::error_code ignored;
  if (!error && fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
  if (!error) fs::rename(draft, target, error);
  if (error) {
    fs::remove(draft, ignored);
    throw failure(error.message());
  }
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

}  // namespace lucida
