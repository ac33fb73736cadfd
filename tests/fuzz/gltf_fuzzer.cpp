// libFuzzer's entry to the glTF and GLB reader, and a mutator that keeps a GLB's lengths true.
#include <array>
#include <random>

#include "app/base/byte_reader.h"
#include "tests/fuzz/model_trial.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

using namespace lucida;

void mutate_bytes(std::string& bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(size + 64);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<u8*>(bytes.data()), size, bytes.size()));
}

/// Most random edits only break the syntax, so this swaps a number, or copies a member to another object.
void mutate_json(std::string& json, std::minstd_rand& random) {
  constexpr std::array kNumbers = {"0",    "1",     "2",          "3",    "4",    "5",     "6",    "12",
                                   "-1",   "0.5",   "255",        "5120", "5121", "5122",  "5123", "5125",
                                   "5126", "65536", "4294967295", "1e12", "3e38", "-3e38", "1e-40"};
  const auto next = [&](const char* characters) {
    return json.find_first_of(characters, random() % json.size());
  };
  const auto choice = random() % 3;
  if (const std::size_t at = next("0123456789"); choice == 0 && at != std::string::npos) {
    json.replace(at, json.find_first_of(",]}", at) - at, kNumbers[random() % kNumbers.size()]);
  } else if (const std::size_t from = next("{,"), to = next("{,");
             choice == 1 && std::max(from, to) < json.size()) {
    std::size_t end = from + 1;
    for (int depth = 0; end < json.size() && (depth > 0 || json[end] != ','); ++end) {
      if (json[end] == '{' || json[end] == '[') ++depth;
      if ((json[end] == '}' || json[end] == ']') && --depth < 0) break;
    }
    json.insert(to + 1, json.substr(from + 1, end - from - 1) + ",");
  } else {
    mutate_bytes(json);
  }
}

std::string word(std::size_t value) { return {reinterpret_cast<const char*>(&value), 4}; }

std::string mutated(std::span<const u8> file, std::minstd_rand& random) {
  std::string json(as_text(file));
  if (!json.starts_with("glTF")) {
    mutate_json(json, random);
    return json;
  }
  ByteReader in(file);
  in.take(12);
  const auto chunk = [&in] { return std::string(as_text(in.take(static_cast<u32>(in.read<u64>())))); };
  json = chunk();
  std::string binary = chunk();
  if (json.empty() || random() % 4 == 0) {
    mutate_bytes(binary);
  } else {
    mutate_json(json, random);
  }
  return "glTF" + word(2) + word(28 + json.size() + binary.size()) + word(json.size()) + "JSON" + json +
         word(binary.size()) + std::string("BIN\0", 4) + binary;
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  try {
    const std::string file = size > 0 && random() % 16 != 0 ? mutated({data, size}, random) : "";
    if (file.empty() || file.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
    std::ranges::copy(file, data);
    return file.size();
  } catch (const Error&) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const fuzz::Files files = {{"a.glb", {data, size}}};
  if (fuzz::try_model("a.glb", {}, files)) fuzz::try_model("a.glb", {.variant = "0"}, files);
  return 0;
}
