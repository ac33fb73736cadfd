#include "app/lab/source/variant_code.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>

#include "app/lab/registry.h"
#include "kernels/core/format.h"

namespace lucida::lab {
namespace {

/// A row that its demo measures itself, and so is in no table of variants.
struct LooseRow {
  std::string_view demo, name;
  /// The declarations that do its work.
  std::string_view roots;
  bool on_cpu = false;
};

constexpr LooseRow kLooseRows[] = {
    {"vector-add", "upload pageable", "measure_transfers"},
    {"vector-add", "upload pinned", "measure_transfers"},
    {"vector-add", "download pageable", "measure_transfers"},
    {"vector-add", "download pinned", "measure_transfers"},
    {"memory", "coalesced", "GatherOne measure_gathers"},
    {"memory", "offset", "GatherOne measure_gathers"},
    {"memory", "strided", "GatherOne measure_gathers"},
    {"bitmap", "cpu", "mirror_tile_on_cpu", true},
    {"bitmap", "barrier", "mirror_tiles draw_bitmap"},
    {"bitmap", "no barrier", "mirror_tiles draw_bitmap"},
    {"recursion", "cpu recursion", "recurse", true},
    {"recursion", "level by level", "LevelTree::run"},
    {"recursion", "graph", "LevelTree::run_as_graph LevelTree::run"},
    {"recursion", "subtrees", "Subtrees::run"},
    {"light2d", "levels", "OneLevel Tracer::trace_levels"},
    {"light2d", "tree", "tree_on_chip tree_on_cpu"},
    {"light2d", "random", "RandomPaths"},
};

/// What only checks, times or holds memory. A row shows none of it unless it is a root.
bool is_plumbing(const Declaration& declaration) {
  const bool type =
      declaration.text.find("class " + std::string(declaration.name) + " {") != std::string_view::npos;
  const bool constant = declaration.name.starts_with('k');
  return type || declaration.file.starts_with("app/") ||
         (declaration.file.ends_with("/variant.h") && !constant);
}

/// The roots and all that they use, the nearest first.
std::vector<const Declaration*> reach(std::vector<const Declaration*> list) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    for (const Declaration* used : used_by(*list[i])) {
      if (!is_plumbing(*used) && std::ranges::count(list, used) == 0) list.push_back(used);
    }
  }
  return list;
}

std::vector<const Declaration*> kernels_first(const std::vector<const Declaration*>& roots) {
  const std::vector<const Declaration*> reached = reach(roots);
  std::vector<const Declaration*> list;
  // A function that a kernel takes as a template argument is what the variant is about.
  std::ranges::copy_if(roots, std::back_inserter(list),
                       [](const Declaration* root) { return names_in(root->text).front() == "__device__"; });
  std::ranges::copy_if(reached, std::back_inserter(list), [](const Declaration* declaration) {
    const bool functor = declaration->text.find("LUCIDA_HD void operator()") != std::string_view::npos;
    return functor || (declaration->is_kernel() && !declaration->file.ends_with("/grid.cuh"));
  });
  list = reach(list);
  for (const Declaration* declaration : reached) {
    if (std::ranges::count(list, declaration) == 0) list.push_back(declaration);
  }
  return list;
}

std::vector<const Declaration*> find_roots(std::string_view names) {
  std::vector<const Declaration*> roots;
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find(' '));
    names.remove_prefix(std::min(name.size() + 1, names.size()));
    for (const Declaration& declaration : lab_declarations()) {
      const std::string owner = declaration.owner.empty() ? "" : std::string(declaration.owner) + "::";
      if (owner + std::string(declaration.name) == name) roots.push_back(&declaration);
    }
  }
  return roots;
}

/// Each `{"name", RunsOn::..., run, "idea"}` of the function.
void add_table(std::vector<VariantCode>& codes, const Declaration& table) {
  const std::string_view text = table.text;
  for (std::size_t at = text.find("{\""); at != std::string_view::npos; at = text.find("{\"", at + 1)) {
    const std::string_view name = text.substr(at + 2, text.find('"', at + 2) - at - 2);
    const Excerpt entry = table.part(at, text.find("\"}", at));
    std::vector<const Declaration*> roots = used_by(entry);
    std::erase_if(roots, [&table](const Declaration* root) { return root == &table || is_plumbing(*root); });
    codes.push_back({name, table.name, entry.text.find("RunsOn::kCpu") != std::string_view::npos, entry,
                     kernels_first(roots)});
  }
}

Excerpt measuring_statement(std::string_view file, std::string_view row) {
  for (const Declaration& declaration : lab_declarations()) {
    const std::string_view text = declaration.text;
    const std::size_t at = text.rfind(formatted("\"{}\", ", row));
    if (declaration.file == file && at != std::string_view::npos)
      return declaration.part(text.rfind(";\n", at) + 2, text.find(";\n", at));
  }
  throw std::logic_error(formatted("{} has no row '{}'", file, row));
}

std::vector<VariantCode> find_codes(std::string_view demo) {
  std::string file = "app/lab/demos/" + std::string(demo) + "_demo.cpp";
  std::ranges::replace(file, '-', '_');
  std::vector<VariantCode> codes;
  for (const Declaration& user : lab_declarations()) {
    if (user.file != file) continue;
    for (const std::string_view name : names_in(user.text)) {
      if (!name.ends_with("_variants") || std::ranges::count(codes, name, &VariantCode::table) > 0) continue;
      for (const Declaration* table : find_roots(name)) add_table(codes, *table);
    }
  }
  for (const LooseRow& row : kLooseRows) {
    if (row.demo != demo) continue;
    codes.push_back({row.name, "", row.on_cpu, measuring_statement(file, row.name),
                     kernels_first(find_roots(row.roots))});
  }
  return codes;
}

}  // namespace

std::span<const VariantCode> variant_codes(std::string_view demo) {
  static const auto all = [] {
    std::map<std::string_view, std::vector<VariantCode>> codes;
    for (const DemoInfo& info : demos()) codes[info.name] = find_codes(info.name);
    return codes;
  }();
  const auto found = all.find(demo);
  return found != all.end() ? std::span(found->second) : std::span<const VariantCode>();
}

const VariantCode* find_variant_code(std::string_view demo, std::string_view row) {
  static const VariantCode limit{.name = "copy", .entry = *find_roots("copy_words").front()};
  const std::span<const VariantCode> codes = variant_codes(demo);
  if (!codes.empty() && row.starts_with("copy ") && row.ends_with(" MiB")) return &limit;
  for (const std::string_view name : {row, row.substr(row.find(' ') + 1)}) {
    const auto found = std::ranges::find(codes, name, &VariantCode::name);
    if (found != codes.end()) return &*found;
  }
  return nullptr;
}

}  // namespace lucida::lab
