#include "app/lab/demos/light2d_presets.h"

namespace lucida::lab::light2d {
namespace {

Material lamp(vec3 color, float strength, float spread = 180) {
  return {.kind = Kind::kEmitter, .color = color, .strength = strength, .spread = spread};
}

Material mirror(vec3 color) { return {.kind = Kind::kMirror, .color = color}; }

Material glass(float ior, vec3 color = vec3(1), float density = 1, float dispersion = 0) {
  return {.kind = Kind::kGlass, .color = color, .strength = density, .ior = ior, .dispersion = dispersion};
}

Shape circle(vec2 position, float radius, Material material = {}) {
  return {.form = Form::kCircle, .position = position, .size = vec2(radius), .material = material};
}

Shape box(vec2 position, vec2 size, float angle, Material material = {}) {
  return {.form = Form::kBox, .position = position, .size = size, .angle = angle, .material = material};
}

Shape capsule(vec2 position, vec2 size, float angle, Material material) {
  return {.form = Form::kCapsule, .position = position, .size = size, .angle = angle, .material = material};
}

Shape polygon(vec2 position, float radius, int sides, float angle, Material material) {
  return {Form::kPolygon, Join::kNone, position, vec2(radius), angle, sides, material};
}

Shape join(Join how, Shape shape) {
  shape.join = how;
  return shape;
}

Scene glass_polygon() {
  return {vec3(0.03F, 0.035F, 0.055F),
          {circle({-0.8F, 0.62F}, 0.08F, lamp({1, 0.75F, 0.45F}, 4.5F)),
           circle({0.85F, 0.7F}, 0.06F, lamp({0.6F, 0.75F, 1}, 3.5F)),
           polygon({0, -0.02F}, 0.46F, 6, 12, glass(1.55F, {0.3F, 0.95F, 0.8F}, 1.5F))}};
}

Scene prism() {
  return {vec3(0.04F, 0.044F, 0.06F),
          {box({-0.9F, 0.04F}, {0.015F, 0.04F}, 19, lamp(vec3(1), 70, 2)),
           polygon({-0.25F, 0.17F}, 0.5F, 3, 0, glass(1.45F, {0.85F, 0.95F, 1}, 1, 0.09F))}};
}

Scene lenses() {
  const Material clear = glass(1.55F, {0.75F, 0.9F, 1});
  Scene scene{vec3(0.04F, 0.044F, 0.06F),
              {circle({0.38F, 0.42F}, 0.8F, clear), join(Join::kIntersection, circle({-1.02F, 0.42F}, 0.8F)),
               box({-0.32F, -0.45F}, {0.11F, 0.36F}, 0, clear),
               join(Join::kDifference, circle({0.61F, -0.45F}, 0.9F)),
               join(Join::kDifference, circle({-1.25F, -0.45F}, 0.9F))}};
  const vec3 colors[] = {
      {1, 0.2F, 0.1F}, {1, 0.7F, 0.1F}, {0.2F, 1, 0.3F}, {0.1F, 0.6F, 1}, {0.6F, 0.25F, 1}};
  for (const float axis : {0.42F, -0.45F}) {
    float y = axis + 0.22F;
    for (const vec3 color : colors) {
      scene.shapes.push_back(box({-0.92F, y}, {0.012F, 0.022F}, 0, lamp(color, 55, 1.5F)));
      y -= 0.11F;
    }
  }
  return scene;
}

Scene caustic() {
  return {
      vec3(0.003F, 0.003F, 0.006F),
      {circle({0, 0}, 0.92F, mirror({0.95F, 0.8F, 0.55F})), join(Join::kDifference, circle({0, 0}, 0.89F)),
       join(Join::kDifference, box({-1, 0}, {0.55F, 1}, 0)),
       circle({-0.8F, 0.12F}, 0.035F, lamp({1, 0.75F, 0.5F}, 9))}};
}

Scene marbles() {
  return {vec3(0.004F),
          {capsule({0, 0.88F}, {0.16F, 0.025F}, 0, lamp(vec3(1), 3.5F)),
           circle({-0.58F, 0.2F}, 0.25F, glass(1.5F, {1, 0.15F, 0.08F}, 2)),
           circle({0, 0.02F}, 0.25F, glass(1.5F, {0.15F, 1, 0.3F}, 2)),
           circle({0.58F, 0.2F}, 0.25F, glass(1.5F, {0.1F, 0.35F, 1}, 2))}};
}

Scene neon() {
  return {
      vec3(0.002F),
      {capsule({-0.78F, 0.35F}, {0.22F, 0.02F}, 65, lamp({1, 0.08F, 0.4F}, 1.8F)),
       capsule({0.78F, -0.35F}, {0.22F, 0.02F}, 65, lamp({0.05F, 0.65F, 1}, 1.8F)),
       circle({0.42F, 0.72F}, 0.04F, lamp({1, 0.6F, 0.1F}, 2.5F)),
       polygon({0, 0}, 0.5F, 3, 10, glass(1.6F, vec3(0.8F))),
       join(Join::kUnion, polygon({0, 0}, 0.5F, 3, 70, {})), join(Join::kDifference, circle({0, 0}, 0.14F))}};
}

}  // namespace

const std::vector<Preset>& presets() {
  static const std::vector<Preset> list = {{"polygon", glass_polygon()}, {"prism", prism()},
                                           {"lenses", lenses()},         {"caustic", caustic()},
                                           {"marbles", marbles()},       {"neon", neon()}};
  return list;
}

}  // namespace lucida::lab::light2d
