// Models of glowing squares, which can be told apart on the screen by their colours.
#pragma once

#include "tests/support/gltf.h"

namespace lucida::test {

/// `nodes` is the glTF array, and `top` that of the scene. Each mesh faces +Z and spans -1 to 1: 0 is red, 1
/// blue and 2 green. Mesh 3 has two parts, red at the left and green at the right.
inline Gltf squares(const std::string& nodes, const std::string& top = "[0]") {
  Gltf file;
  const auto strip = [&file](float left, float right, int material) {
    return R"({"mode":5,"material":)" + std::to_string(material) + R"(,"attributes":{"POSITION":)" +
           file.floats("VEC3", {left, -1, 0, right, -1, 0, left, 1, 0, right, 1, 0}) + "}}";
  };
  const auto mesh = [](const std::string& primitives) { return R"({"primitives":[)" + primitives + "]}"; };
  const auto glow = [](const std::string& name, const std::string& color) {
    return R"({"name":")" + name + R"(","emissiveFactor":)" + color +
           R"(,"pbrMetallicRoughness":{"baseColorFactor":[0,0,0,1]},
              "extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":9}}})";
  };
  file.set("meshes", "[" + mesh(strip(-1, 1, 0)) + "," + mesh(strip(-1, 1, 1)) + "," + mesh(strip(-1, 1, 2)) +
                         "," + mesh(strip(-1, 0, 0) + "," + strip(0, 1, 2)) + "]");
  file.set("materials", "[" + glow("red", "[1,0,0]") + "," + glow("blue", "[0,0,1]") + "," +
                            glow("green", "[0,1,0]") + "]");
  file.set("nodes", nodes).set("scenes", R"([{"nodes":)" + top + "}]");
  return file;
}

/// Adds the clip "slide", in which node 0 goes at an even pace from x = -2 to x = 2.
inline Gltf& add_slide(Gltf& file, float seconds) {
  const std::string times = file.floats("SCALAR", {0, seconds});
  const std::string places = file.floats("VEC3", {-2, 0, 0, 2, 0, 0});
  return file.set("animations",
                  R"([{"name":"slide","samplers":[{"input":)" + times + R"(,"output":)" + places +
                      R"(}],"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}])");
}

}  // namespace lucida::test
