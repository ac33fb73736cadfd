// The smallest animated model.
#pragma once

#include <array>

#include "tests/support/files.h"

namespace lucida::test {

/// The triangle (0,0,0), (1,0,0), (0,1,0), which rises by 1 in a second.
inline std::filesystem::path write_rising_triangle(const TempFolder& folder) {
  constexpr std::string_view kRising =
      R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
  "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
  "animations":[{"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}],"samplers":[{"input":1,"output":2}]}],
  "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
    {"bufferView":0,"byteOffset":8,"componentType":5126,"count":2,"type":"SCALAR"},
    {"bufferView":0,"byteOffset":36,"componentType":5126,"count":2,"type":"VEC3"}],
  "bufferViews":[{"buffer":0,"byteLength":60}],"buffers":[{"uri":"rising.bin","byteLength":60}]})";
  const std::array<float, 15> numbers = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0};
  folder.write("rising.bin", {reinterpret_cast<const char*>(numbers.data()), sizeof(numbers)});
  return folder.write("rising.gltf", kRising);
}

}  // namespace lucida::test
