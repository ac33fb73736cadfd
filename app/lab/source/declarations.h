// The lab's source files as they were compiled, cut into declarations, and which of those a piece of code
// uses.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace lucida::lab {

/// Whole lines of a source file. The views last as long as the program.
struct Excerpt {
  /// From the project's root.
  std::string_view file;
  /// Of its first line, from 1.
  int line = 1;
  /// With the last line's end.
  std::string_view text;

  bool operator==(const Excerpt&) const = default;
  std::vector<std::string_view> lines() const;
  /// Its lines from the one at `first` to the one at `last`, which are offsets, with any comment just above.
  Excerpt part(std::size_t first, std::size_t last) const;
};

/// A function, type or constant of a namespace, with the comment above it.
struct Declaration : Excerpt {
  std::string_view name;
  /// "Tracer", for Tracer::reset.
  std::string_view owner;

  bool is_kernel() const { return text.find("__global__") != std::string_view::npos; }
};

/// Cuts a file that is laid out as .clang-format has it. Prototypes are left out.
std::vector<Declaration> declarations_of(std::string_view file, std::string_view text);
/// Those of all the embedded files, each file's in order.
std::span<const Declaration> lab_declarations();

/// The names in the code that are not members, in order. Comments and strings have none.
std::vector<std::string_view> names_in(std::string_view code);
/// The declarations that the excerpt names.
std::vector<const Declaration*> used_by(const Excerpt& excerpt);

}  // namespace lucida::lab
