// libFuzzer's entry to the PLY, STL, OBJ and MTL readers, and to the rewriting of FBX and COLLADA surveys.
// Each input goes to all.
#include <fstream>

#include "app/io/assimp/remainders.h"
#include "tests/fuzz/model_trial.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lucida;
  // A library is looked for on disk before it is read.
  static const std::ofstream library("a.mtl", std::ios::app);
  constexpr std::string_view kUser =
      "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
  const std::span input(data, size);
  for (const char* name : {"a.ply", "a.stl", "a.obj"})
    fuzz::try_model(name, {}, {{name, input}, {"a.mtl", input}});
  fuzz::try_model("user.obj", {}, {{"user.obj", as_bytes(kUser)}, {"a.mtl", input}});
  for (const char* format : {"fbx", "dae"}) {
    try {
      io::assimp::with_remainders({input.begin(), input.end()}, format, 32);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a sound outcome
    }
  }
  return 0;
}
