// A checked view of glTF's JSON. Every error names its place, as in "nodes[3].mesh".
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "kernels/core/vec.h"

namespace lucida::io::gltf {

/// A value, or the absence of one: a missing member has no members or elements, and reads as its fallback.
class Json {
 public:
  Json() = default;
  /// `owner` receives the tree, and must outlive every view of it.
  static Json parse(std::string_view text, std::shared_ptr<const nlohmann::json>& owner);

  explicit operator bool() const { return value_ != nullptr; }
  const std::string& place() const { return place_; }
  /// Throws an Error: the place, then `problem`.
  [[noreturn]] void fail(const std::string& problem) const;

  Json operator[](const std::string& key) const;
  Json extension(const std::string& name) const { return (*this)["extensions"][name]; }

  std::size_t size() const;
  Json at(std::size_t index) const;
  std::vector<Json> elements() const;
  /// This value as an index into `array`, and the element that it names.
  u32 index_in(const Json& array) const;
  Json element_of(const Json& array) const { return array.at(index_in(array)); }

  u64 integer() const;
  u64 integer(u64 fallback) const { return *this ? integer() : fallback; }
  /// Within the range of a float.
  double number(double fallback) const;
  bool boolean(bool fallback) const;
  /// A keyword. Many nodes may share a value, so a long one is refused, and name() shortens it.
  std::string text(const std::string& fallback = "") const;
  std::string name(const std::string& fallback) const;
  /// Of any length; empty if missing.
  std::string_view long_text() const;
  std::vector<float> numbers() const;
  /// A GLM vector or matrix from an array of exactly that many numbers.
  template <class T>
  T vector(T fallback) const {
    using Scalar = typename T::value_type;
    constexpr std::size_t kCount = sizeof(T) / sizeof(Scalar);
    if (!*this) return fallback;
    if (size() != kCount) fail("should have " + std::to_string(kCount) + " numbers");
    auto* out = reinterpret_cast<Scalar*>(&fallback);
    for (std::size_t i = 0; i < kCount; ++i) out[i] = static_cast<Scalar>(at(i).number(0));
    return fallback;
  }

  /// Equal values give equal text.
  std::string fingerprint() const;

 private:
  Json(const nlohmann::json* value, std::string place);

  const nlohmann::json* value_ = nullptr;
  std::string place_;
};

/// How deeply the text's arrays and objects nest.
u64 nesting_depth(std::string_view text);

}  // namespace lucida::io::gltf
