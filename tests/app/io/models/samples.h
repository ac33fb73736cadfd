// Small model files written by the tests themselves.
#pragma once

#include <span>

#include "app/io/reading/load.h"
#include "app/scene/posed_scene.h"
#include "tests/support/files.h"
#include "tests/support/gltf.h"

namespace lucida::test {

#ifdef LUCIDA_SANITIZED
constexpr bool kSanitized = true;
#else
constexpr bool kSanitized = false;
#endif

/// Compares the first components of GLM vectors.
#define EXPECT_CLOSE(actual, ...) EXPECT_TRUE(::lucida::test::close(actual, {__VA_ARGS__})) << #actual

testing::AssertionResult close(std::span<const float> actual, const std::vector<double>& expected);
template <int N>
testing::AssertionResult close(const glm::vec<N, float>& actual, const std::vector<double>& expected) {
  return close(std::span(&actual.x, N), expected);
}

testing::AssertionResult contains(const std::string& text, const std::string& part);
std::string replaced(std::string text, const std::string& from, const std::string& to);
std::string png(const Image8& image);

/// The nodes that hold a mesh, in the order of their ids. An "instance" below is an index into these.
std::vector<Id<scene::Node>> mesh_nodes(const scene::Scene& scene);
u64 triangle_count(const scene::Scene& scene);
/// The tree under the model's root, as "a(b c)". A part's name is in brackets.
std::string outline(const scene::Scene& scene);

/// Corner 0, 1 or 2 of a triangle of an instance, in world space.
vec3 corner(const scene::Scene& scene, int instance, int triangle, int which, const scene::Time& time = {});
/// The sum of an instance's triangle areas, each along its normal.
vec3 area_vector(const scene::Scene& scene, int instance = 0);
/// The sum of the first instance's triangle areas, whichever way they face.
float surface_area(const scene::Scene& scene);

class SceneFiles : public testing::Test {
 protected:
  /// Checks the scene against the rules of scene_rules.h. Also leaves a copy of the file in the folder that
  /// LUCIDA_FUZZ_SEEDS names, if that is set.
  scene::Scene load(const std::string& name, const std::string& content,
                    const io::LoadOptions& options = {}) const;
  /// The message of the Error that loading throws.
  std::string refusal(const std::string& name, const std::string& content,
                      const io::LoadOptions& options = {}) const;
  /// The file gives a scene that is safe to render, or an Error that names it.
  void expect_sound_or_refused(const std::string& name, const std::string& content) const;

  TempFolder folder_;
};

/// A red triangle in a Z-up world, lifted by 3 and animated to 5 in two seconds.
extern const char* const kCollada;

}  // namespace lucida::test
