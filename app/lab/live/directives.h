// What a kernel's file says of itself: its task, entry and launch shape in `// @` comments, and its sliders.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/lab/live/task.h"

namespace lucida::lab::live {

struct Diagnostic {
  /// From 1.
  int line = 1;
  /// Otherwise a warning.
  bool error = true;
  std::string message;
};

bool has_errors(const std::vector<Diagnostic>& diagnostics);

/// A piece of the file.
struct Excerpt {
  std::string text;
  /// In bytes.
  std::size_t offset = 0;
  /// 0 for a default, which the file does not have.
  int line = 0;
};

struct Slider {
  enum class Type { kFloat, kInt, kBool };

  std::string name;
  Type type = Type::kFloat;
  double value = 0;
  double min = 0;
  double max = 1;
  /// All that stands before its type.
  Excerpt qualifiers;
};

/// Who adds up the sums of a reduction's blocks.
enum class Finish { kHost, kPasses, kKernel, kAtomic };
/// What each block of a dot product writes.
enum class Sum { kFloat, kDouble, kFloat2, kUint128 };

struct Directives {
  /// Null if the file names none.
  const Task* task = nullptr;
  /// The entry, and the line that declares it.
  Excerpt kernel;
  /// Expressions.
  Excerpt block;
  Excerpt grid;
  Excerpt shared{"0"};
  /// The file's integer constants, which those may name.
  std::map<std::string, Excerpt, std::less<>> constants;
  Finish finish = Finish::kHost;
  Sum sum = Sum::kFloat;

  // Of a picture. Each `uses_` flag follows from the members of Pixel that the text names.
  std::vector<Slider> sliders;
  bool accumulates = false;
  bool uses_time = false;
  bool uses_previous = false;
  bool uses_scene = false;

  bool is_picture() const { return task != nullptr && task->kind == TaskKind::kPicture; }
  /// Those that the entry must have.
  std::string parameters() const;
};

/// Adds what is wrong with them to `diagnostics`.
Directives read_directives(std::string_view text, std::vector<Diagnostic>& diagnostics);

}  // namespace lucida::lab::live
