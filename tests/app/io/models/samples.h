// Small model files written by the tests themselves.
#pragma once

#include <map>
#include <span>

#include "app/io/reading/load.h"
#include "tests/support/files.h"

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

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Corner 0, 1 or 2 of a triangle of an instance, in world space.
vec3 corner(const Scene& scene, int instance, int triangle, int which);
/// The sum of an instance's triangle areas, each along its normal.
vec3 area_vector(const Scene& scene, int instance = 0);
/// The sum of the first instance's triangle areas, whichever way they face.
float surface_area(const Scene& scene);

class SceneFiles : public testing::Test {
 protected:
  /// Also leaves a copy in the folder that LUCIDA_FUZZ_SEEDS names, if that is set.
  Scene load(const std::string& name, const std::string& content, const LoadOptions& options = {}) const;
  /// The message of the Error that loading throws.
  std::string refusal(const std::string& name, const std::string& content,
                      const LoadOptions& options = {}) const;
  /// The file gives meshes that are safe to render, or an Error that names it.
  void expect_sound_or_refused(const std::string& name, const std::string& content) const;

  TempFolder folder_;
};

/// A glTF file that starts as one triangle: accessor 0, mesh 0, node 0.
class Gltf {
 public:
  Gltf();

  /// Each returns the index of what it adds, as text. `fields` is JSON without its braces.
  std::string view(const std::string& bytes, const std::string& fields = "");
  std::string accessor(const std::string& fields);
  std::string floats(const std::string& type, const std::vector<float>& values);
  std::string packed(const std::string& bytes, const std::string& fields);

  /// Sets a top-level member to this JSON.
  Gltf& set(const std::string& key, const std::string& json);
  /// Makes mesh 0 one primitive with these fields.
  Gltf& primitive(const std::string& fields);

  std::string glb() const;
  /// As text, with the buffer at this URI.
  std::string text(const std::string& uri) const;
  const std::string& buffer() const { return buffer_; }

 private:
  std::string buffer_;
  std::vector<std::string> views_;
  std::vector<std::string> accessors_;
  std::map<std::string, std::string> members_;
};

/// A red triangle in a Z-up world, lifted by 3 and animated to 5 in two seconds.
extern const char* const kCollada;

}  // namespace lucida::test
