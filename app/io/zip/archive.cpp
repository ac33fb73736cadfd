#include "app/io/zip/archive.h"

#include <algorithm>
#include <array>

#define MINIZ_NO_ZLIB_COMPATIBLE_NAMES
#include <miniz.h>
#include <sys/stat.h>

#include "app/base/byte_reader.h"
#include "app/base/unicode.h"
#include "app/base/wording.h"

namespace lucida::io::zip {
namespace {

/// The most that deflate can make of a byte.
constexpr u64 kBestDeflateRatio = 1032;
constexpr u32 kUnixHost = 3;

/// Zip's own encoding is code page 437. macOS writes UTF-8 without setting the flag for it.
std::string normal_name(const std::string& stored) {
  const std::optional<std::string> utf8 = composed(stored);
  std::string name = utf8 ? *utf8 : to_utf8(stored, "CP437").value();
  std::ranges::replace(name, '\\', '/');
  return std::filesystem::path("/" + name).lexically_normal().relative_path().string();
}

bool is_link(const mz_zip_archive_file_stat& file) {
  return file.m_version_made_by >> 8U == kUnixHost && S_ISLNK(file.m_external_attr >> 16U);
}

/// Info-ZIP's Unicode Path field, which WinRAR and Bambu Studio add to a name in the local code page.
std::optional<std::string> unicode_name(mz_zip_archive* zip, const mz_zip_archive_file_stat& file,
                                        std::span<const u8> bytes) {
  constexpr u64 kLengthsAt = 28;
  constexpr u64 kNameAt = 46;
  constexpr u16 kUnicodePath = 0x7075;
  ByteReader record(bytes);
  record.take(mz_zip_get_archive_file_start_offset(zip) + zip->m_central_directory_file_ofs +
              file.m_central_dir_ofs + kLengthsAt);
  const auto [name_size, fields_size] = record.read<std::array<u16, 2>>();
  record.take(kNameAt - kLengthsAt - 4);
  const std::span<const u8> name = record.take(name_size);
  for (ByteReader fields(record.take(fields_size)); fields.rest().size() >= 4;) {
    const auto [kind, size] = fields.read<std::array<u16, 2>>();
    ByteReader field(fields.take(std::min<u64>(size, fields.rest().size())));
    // After a version comes the checksum of the name, which a program that knows no such field may have
    // changed.
    if (kind == kUnicodePath && field.rest().size() > 5 && field.read<u8>() == 1 &&
        field.read<u32>() == mz_crc32(MZ_CRC32_INIT, name.data(), name.size()))
      return std::string(as_text(field.rest()));
  }
  return std::nullopt;
}

/// OneDrive and Windows' packaging library count 0 disks in the Zip64 locator, and miniz requires 1.
void correct_disk_count(Bytes& bytes) {
  constexpr std::size_t kLocatorSize = 20;
  constexpr std::size_t kCountAt = 16;
  const std::size_t end = as_text(bytes).rfind("PK\5\6");
  if (end == std::string_view::npos || end < kLocatorSize) return;
  u8* locator = &bytes[end - kLocatorSize];
  if (as_text({locator, kLocatorSize}).starts_with("PK\6\7") && locator[kCountAt] == 0) locator[kCountAt] = 1;
}

}  // namespace

struct Archive::Directory {
  mz_zip_archive zip{};

  ~Directory() { mz_zip_reader_end(&zip); }
};

Archive::Archive(Bytes bytes, Loading& loading)
    : bytes_(std::move(bytes)), loading_(loading), directory_(std::make_unique<Directory>()) {
  correct_disk_count(bytes_);
  mz_zip_archive* zip = &directory_->zip;
  if (mz_zip_reader_init_mem(zip, bytes_.data(), bytes_.size(), MZ_ZIP_FLAG_DO_NOT_SORT_CENTRAL_DIRECTORY) ==
      MZ_FALSE) {
    if (!as_text(bytes_).starts_with("PK")) throw Error("not a zip archive");
    throw Error(std::string("the archive is cut short or damaged: ") +
                mz_zip_get_error_string(zip->m_last_error));
  }
  for (u32 i = 0; i < mz_zip_reader_get_num_files(zip); ++i) {
    loading.check_cancelled();
    mz_zip_archive_file_stat file{};
    if (mz_zip_reader_file_stat(zip, i, &file) == MZ_FALSE) throw Error("the archive's directory is damaged");
    const std::string stored = normal_name(file.m_filename);
    const std::string name = normal_name(unicode_name(zip, file, bytes_).value_or(stored));
    if (file.m_is_directory != MZ_FALSE || is_link(file) || name.empty() || name.ends_with('/')) continue;
    Entry& entry = entries_[name];
    entry.index = i;
    entry.size = file.m_uncomp_size;
    entry.alias = stored == name ? "" : std::filesystem::path(stored).filename().string();
    by_folded_name_.try_emplace(folded(name), &entry);
  }
}

Archive::~Archive() = default;

std::vector<std::string> Archive::names() const {
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const auto& [name, entry] : entries_) names.push_back(name);
  return names;
}

const Archive::Entry* Archive::find(const std::string& name) const {
  const std::string normal = normal_name(name);
  if (const auto exact = entries_.find(normal); exact != entries_.end()) return &exact->second;
  const auto other = by_folded_name_.find(folded(normal));
  return other == by_folded_name_.end() ? nullptr : other->second;
}

Bytes Archive::read(const std::string& name) const {
  const Entry* entry = find(name);
  if (entry == nullptr) throw Error(in_quotes(name) + " is not in the archive");
  // Reading changes only the last error, so a shallow copy lets threads share the directory.
  mz_zip_archive zip = directory_->zip;
  mz_zip_archive_file_stat file{};
  mz_zip_reader_file_stat(&zip, entry->index, &file);
  if (file.m_is_encrypted != MZ_FALSE)
    throw Error(in_quotes(name) + " needs a password. Unpack the archive, and open the model itself");
  if (file.m_is_supported == MZ_FALSE) {
    throw Error(
        in_quotes(name) +
        " is compressed by another method than deflate. Unpack the archive, and open the model itself");
  }
  const std::string damaged = in_quotes(name) + " is damaged in the archive";
  if (file.m_uncomp_size > kBestDeflateRatio * std::min<u64>(file.m_comp_size, bytes_.size()))
    throw Error(damaged);
  loading_.check_file_size(in_quotes(name), file.m_uncomp_size);
  loading_.add_unpacked(entry->counted ? 0 : file.m_uncomp_size);
  entry->counted = true;

  Bytes content(file.m_uncomp_size);
  if (!content.empty() &&
      mz_zip_reader_extract_to_mem(&zip, entry->index, content.data(), content.size(), 0) == MZ_FALSE)
    throw Error(damaged + ": " + mz_zip_get_error_string(zip.m_last_error));
  return content;
}

}  // namespace lucida::io::zip
