#include "app/io/assimp/import_process.h"

#include <bit>

#include "app/base/byte_reader.h"
#include "app/io/assimp/importer.h"
#include "app/io/assimp/isolation.h"

namespace lucida::io::assimp {
namespace {

/// The format follows it.
constexpr std::string_view kImportArgument = "--import-process";

std::string import_program;

}  // namespace

void serve_if_import_process(int argc, const char* const* argv) {
  set_import_program("/proc/self/exe");
  if (argc != 3 || argv[1] != kImportArgument) return;
  serve_isolated([format = argv[2]](std::span<const u8> input) {
    ByteReader in(input);
    Loading loading(in.read<Loading::Budget>());
    return pack(import_file(in.rest(), format, loading));
  });
}

void set_import_program(const std::filesystem::path& program) { import_program = program.string(); }

Import import_in_child(std::span<const u8> file, const std::string& format, const Loading& loading) {
  if (import_program.empty()) throw Error("this program has no import process for ." + format + " files");
  // Several times what assimp needs for a sound file, on a slow machine.
  const u64 seconds = 10 + (file.size() >> 19U);
  const Caps caps{.memory_bytes = loading.allowance(), .cpu_seconds = seconds, .wall_seconds = 3 * seconds};
  const auto budget = std::bit_cast<std::array<u8, sizeof(Loading::Budget)>>(loading.budget());
  return unpack(
      run_isolated({import_program, std::string(kImportArgument), format}, {budget, file}, caps, loading));
}

}  // namespace lucida::io::assimp
