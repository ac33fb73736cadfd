#include "app/batch/checkpoint.h"

#include <array>
#include <bit>
#include <fstream>
#include <limits>

#include <nlohmann/json.hpp>

#include "app/base/atomic_file.h"
#include "app/base/byte_reader.h"
#include "kernels/core/format.h"

namespace lucida::batch {
namespace {

constexpr std::string_view kMagic = "Lucida checkpoint ";
constexpr std::string_view kVersion = "1";
constexpr const char* kDamagedHeader = "its header is damaged";

std::span<const u8> state_bytes(const Checkpoint& checkpoint) {
  return {reinterpret_cast<const u8*>(checkpoint.state.data()), checkpoint.state.size()};
}

/// A number that is not negative, and that T holds.
template <class T>
T field(const nlohmann::json& header, const char* key) {
  const nlohmann::json& value = header.at(key);
  const bool right_type = std::is_integral_v<T> ? value.is_number_unsigned() : value.is_number();
  if (!right_type || value.get<double>() < 0 ||
      value.get<double>() > static_cast<double>(std::numeric_limits<T>::max()))
    throw Error(kDamagedHeader);
  return value.get<T>();
}

/// The file ends with the checksum of all before it.
Checkpoint parse(std::span<const u8> bytes) {
  const std::span<const u8> body = bytes.first(bytes.size() - sizeof(u32));
  ByteReader in(body);
  if (const std::string_view version = in.line().substr(kMagic.size()); version != kVersion)
    throw Error(formatted("its format is version {:.8}, and this Lucida reads {}", version, kVersion));
  if (checksum(body) != ByteReader(bytes.last(sizeof(u32))).read<u32>())
    throw Error("the file is cut short or damaged");
  const auto header = nlohmann::json::parse(in.line());
  const auto state = std::as_bytes(in.rest());
  return {header.at("recipe").get<Fingerprint>(),
          header.value("files", std::set<std::string>()),
          header.contains("files"),
          field<int>(header, "frame"),
          field<u64>(header, "rays"),
          field<u64>(header, "nonfinite_samples"),
          field<double>(header, "render_ms"),
          {state.begin(), state.end()}};
}

}  // namespace

std::string file_record(int frame, const std::filesystem::path& file, u32 checksum) {
  std::string record = formatted("{} {:08x} ", frame, checksum);
  // JSON holds only UTF-8, and a name may be in any encoding.
  for (const char c : file.filename().string())
    record +=
        c >= ' ' && c <= '~' && c != '%' ? std::string(1, c) : formatted("%{:02X}", u32{static_cast<u8>(c)});
  return record;
}

u32 save_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint) {
  const nlohmann::json header = {{"recipe", checkpoint.fingerprint},
                                 {"files", checkpoint.files},
                                 {"frame", checkpoint.frame},
                                 {"rays", checkpoint.rays},
                                 {"nonfinite_samples", checkpoint.nonfinite_samples},
                                 {"render_ms", checkpoint.render_ms}};
  const std::string head = formatted("{}{}\n{}\n", kMagic, kVersion, header.dump());
  const u32 seal = checksum(state_bytes(checkpoint), checksum(as_bytes(head)));
  AtomicFile draft(path);
  draft.append(as_bytes(head));
  draft.append(state_bytes(checkpoint));
  draft.append(std::bit_cast<std::array<u8, 4>>(seal));
  draft.commit();
  return seal;
}

std::optional<u32> seal_of(const std::filesystem::path& path) {
  u32 seal = 0;
  std::ifstream file(path, std::ios::binary);
  file.seekg(-std::streamoff{sizeof seal}, std::ios::end).read(reinterpret_cast<char*>(&seal), sizeof seal);
  return file ? std::optional(seal) : std::nullopt;
}

void refuse_checkpoint(const std::filesystem::path& path, std::string_view cause) {
  throw Error(formatted("cannot resume from {}: {}. Delete it to start again", path.string(), cause));
}

std::optional<Checkpoint> load_checkpoint(const std::filesystem::path& path, const Fingerprint& fingerprint) {
  if (!std::filesystem::exists(path)) return std::nullopt;
  const Bytes head = read_file(path, kMagic.size());
  if (head.empty()) return std::nullopt;
  if (as_text(head) != kMagic)
    throw Error(path.string() + " is not a checkpoint, and will not be overwritten: name another file");

  const Bytes bytes = read_file(path);
  Checkpoint checkpoint;
  try {
    checkpoint = parse(bytes);
  } catch (const Error& error) {
    refuse_checkpoint(path, error.what());
  } catch (const nlohmann::json::exception&) {
    refuse_checkpoint(path, kDamagedHeader);
  }
  if (const std::string change = difference(fingerprint, checkpoint.fingerprint); !change.empty())
    refuse_checkpoint(path, change + " as when it was saved");
  return checkpoint;
}

}  // namespace lucida::batch
