// The problems that a user's kernel can be written for.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace lucida::lab::live {

enum class TaskKind { kVectorAdd, kReduction, kDot, kTranspose, kUnroll, kFill, kPicture };

struct Task {
  TaskKind kind;
  /// As @task and `lucida kernel new` take it.
  std::string_view name;
  /// The demo that shows it.
  std::string_view demo;
  /// Of its kernel.
  std::string_view parameters;
};

std::span<const Task> tasks();
/// In any letter case. Throws a UsageError that lists the names.
const Task& find_task(std::string_view name);

}  // namespace lucida::lab::live
