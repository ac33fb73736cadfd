// Reads the start tags of an XML file, which is all that 3MF's data is in.
#pragma once

#include <functional>
#include <optional>

#include "app/io/reading/loading.h"

namespace lucida::io::threemf {

/// Names are without their namespace prefixes. A value of the wrong type, or one that is missing where there
/// is no fallback, throws an Error.
struct Tag {
  std::string_view name;
  std::string_view parent;
  /// Names and values in turn, ending with null.
  const char** attributes = nullptr;

  /// Trimmed; empty if it is missing.
  std::string_view text(std::string_view attribute) const;
  double number(std::string_view attribute, std::optional<double> fallback = {}) const;
  u32 index(std::string_view attribute, std::optional<u32> fallback = {}) const;
  /// Lists with spaces between their entries.
  std::vector<double> numbers(std::string_view attribute) const;
  std::vector<u32> indices(std::string_view attribute) const;

  [[noreturn]] void fail(std::string_view attribute, const char* expected) const;
};

/// An Error, from the parser or from `visit`, gives the file's name and the line.
void read_tags(const std::string& name, std::span<const u8> xml, Loading& loading,
               const std::function<void(const Tag&)>& visit);

}  // namespace lucida::io::threemf
