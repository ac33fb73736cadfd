#include "app/lab/source/copies.h"

#include <algorithm>
#include <map>

#include "app/base/wording.h"
#include "app/lab/demos/demo_settings.h"
#include "app/lab/live/task.h"
#include "app/lab/source/variant_code.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::lab {
namespace {

struct CopiedTask {
  live::TaskKind kind;
  /// How the names of its tables of variants end.
  std::string_view tables;
  std::string_view comment;
  LaunchShape (*shape)(const Params&);

  const live::Task& task() const { return *std::ranges::find(live::tasks(), kind, &live::Task::kind); }
  std::string_view name() const { return task().name; }
  std::string_view demo() const { return task().demo; }
};

template <class Settings>
LaunchShape shape_in(const Params& params) {
  if constexpr (requires { &Settings::blocks; }) {
    return {params[&Settings::block], params[&Settings::blocks]};
  } else {
    return {params[&Settings::block]};
  }
}

constexpr CopiedTask kCopiedTasks[] = {
    {live::TaskKind::kVectorAdd, "vector_add_variants", "Set c[i] = a[i] + b[i] for every i below n.",
     shape_in<VectorAddSettings>},
    {live::TaskKind::kReduction, "reduction_variants",
     "Add up the n floats of `in`. Each block writes its sum to partial[blockIdx.x].",
     shape_in<ReductionSettings>},
    {live::TaskKind::kDot, "_dot_variants",
     "Add up a[i] * b[i]. Each block writes its sum to partial[blockIdx.x].", shape_in<DotSettings>},
    {live::TaskKind::kTranspose, "transpose_variants",
     "Turn `in`, of `height` rows of `width`, into `out`, of `width` rows of `height`.",
     [](const Params&) { return LaunchShape{}; }},
    {live::TaskKind::kUnroll, "axpby_variants",
     "Set out[i] = alpha * x[i] + beta * y[i] for every i below n.", shape_in<UnrollSettings>},
    {live::TaskKind::kFill, "fill_variants", "Set out[i] = alpha for every i below n.",
     shape_in<UnrollSettings>},
};

constexpr std::string_view kDirectiveStart = "// @";

bool has_copy(const CopiedTask& task, const VariantCode& code) {
  return code.table.ends_with(task.tables) && code.declarations.front()->is_kernel();
}

/// Those in the comments of the variant's own code, by name.
std::map<std::string_view, std::string> directives_in(const VariantCode& code) {
  std::map<std::string_view, std::string> directives;
  const auto read = [&directives](const Excerpt& excerpt) {
    for (std::string_view line : excerpt.lines()) {
      const std::size_t at = line.find(kDirectiveStart);
      if (at == std::string_view::npos) continue;
      line.remove_prefix(at + kDirectiveStart.size());
      directives.emplace(line.substr(0, line.find(' ')), line.substr(line.find(' ') + 1));
    }
  };
  read(code.entry);
  for (const Declaration* declaration : code.declarations) read(*declaration);
  return directives;
}

/// With the template arguments that the variant's line in the table gives it.
std::string entry_name(const VariantCode& code) {
  std::string name(code.declarations.front()->name);
  const std::size_t at = code.entry.text.find(name + '<');
  if (at == std::string_view::npos) return name;
  return std::string(code.entry.text.substr(at, code.entry.text.find('>', at) + 1 - at));
}

/// Each after all that it uses.
void add_in_order(std::vector<const Declaration*>& list, const Declaration* declaration) {
  if (std::ranges::count(list, declaration) > 0) return;
  for (const Declaration* used : used_by(*declaration)) add_in_order(list, used);
  list.push_back(declaration);
}

std::string device_code(const VariantCode& code) {
  std::vector<const Declaration*> list;
  const std::string entry = entry_name(code);
  for (const Declaration* used : used_by(code.entry)) {
    // The kernel's template arguments may name a type.
    if (entry.find(used->name, entry.find('<')) != std::string::npos) add_in_order(list, used);
  }
  add_in_order(list, code.declarations.front());
  const auto is_constant = [](const Declaration* declaration) { return declaration->name.starts_with('k'); };
  std::ranges::stable_partition(list, is_constant);
  std::string text;
  for (const Declaration* declaration : list) {
    if (text.empty() || !is_constant(declaration)) text += '\n';
    for (const std::string_view line : declaration->lines()) {
      if (!line.starts_with(kDirectiveStart))
        text.append(line.substr(line.starts_with("///") ? 1 : 0)) += '\n';
    }
  }
  return text;
}

std::string copy_of(const CopiedTask& task, const VariantCode& code, const Params& params) {
  std::map<std::string_view, std::string> directives = directives_in(code);
  const LaunchShape shape = task.shape(params);
  directives.emplace("task", task.name());
  directives.emplace("kernel", entry_name(code));
  directives.emplace("block", std::to_string(shape.block));
  if (shape.blocks != 0 && directives["grid"].find("resident") != std::string::npos)
    directives["grid"] = std::to_string(shape.blocks);
  std::string text = formatted("// {}\n// A copy of \"{}\". The lines with @ say how it is launched.\n//\n",
                               task.comment, code.name);
  for (const std::string_view name : {"task", "kernel", "block", "grid", "finish", "sum"}) {
    if (directives.contains(name)) text += formatted("{}{} {}\n", kDirectiveStart, name, directives[name]);
  }
  return text + device_code(code);
}

}  // namespace

std::vector<std::string> copyable_variants(std::string_view task) {
  std::vector<std::string> names;
  const CopiedTask* found = std::ranges::find(kCopiedTasks, task, &CopiedTask::name);
  if (found == std::end(kCopiedTasks)) return names;
  for (const VariantCode& code : variant_codes(found->demo())) {
    if (has_copy(*found, code)) names.emplace_back(code.name);
  }
  // One block is a warning, and no place to start.
  if (names.front() == "one block") std::swap(names[0], names[1]);
  return names;
}

std::string variant_copy(std::string_view task, std::string_view variant, const Params& params) {
  const CopiedTask* found = std::ranges::find(kCopiedTasks, task, &CopiedTask::name);
  std::string list;
  if (found == std::end(kCopiedTasks)) {
    for (const CopiedTask& known : kCopiedTasks) add_to_list(list, known.name());
    throw UsageError(formatted("unknown task {}: use one of {}", in_quotes(task), list));
  }
  for (const std::string& name : copyable_variants(task)) {
    if (name == variant) return copy_of(*found, *find_variant_code(found->demo(), name), params);
    add_to_list(list, in_quotes(name));
  }
  throw UsageError(formatted("{} has no variant {} to copy: use one of {}", task, in_quotes(variant), list));
}

std::optional<std::string> task_of(std::string_view demo, std::string_view variant) {
  const VariantCode* code = find_variant_code(demo, variant);
  for (const CopiedTask& task : kCopiedTasks) {
    if (code != nullptr && code->name == variant && task.demo() == demo && has_copy(task, *code))
      return std::string(task.name());
  }
  return std::nullopt;
}

}  // namespace lucida::lab
