#include "app/lab/source/listing.h"

#include <algorithm>

#include "app/lab/source/variant_code.h"

namespace lucida::lab {
namespace {

std::vector<Excerpt> excerpts_of(const VariantCode& code) {
  std::vector<Excerpt> excerpts = {code.entry};
  for (const Declaration* declaration : code.declarations) excerpts.push_back(*declaration);
  return excerpts;
}

/// The nearest earlier one of its file that runs on the same kind of device.
const VariantCode* predecessor(std::span<const VariantCode> codes, const VariantCode* code) {
  const VariantCode* alike = nullptr;
  for (const VariantCode& other : codes) {
    if (&other == code) return alike;
    if (other.entry.file == code->entry.file && other.on_cpu == code->on_cpu) alike = &other;
  }
  return nullptr;
}

std::vector<std::string_view> lines_outside(const std::vector<Excerpt>& excerpts,
                                            const std::vector<Excerpt>& others) {
  std::vector<std::string_view> lines;
  for (const Excerpt& excerpt : excerpts) {
    if (std::ranges::count(others, excerpt) == 0)
      std::ranges::copy(excerpt.lines(), std::back_inserter(lines));
  }
  return lines;
}

}  // namespace

std::vector<bool> changed_lines(const std::vector<std::string_view>& before,
                                const std::vector<std::string_view>& after) {
  // The length of what before[i...] and after[j...] share.
  std::vector shared(before.size() + 1, std::vector<int>(after.size() + 1));
  for (std::size_t i = before.size(); i-- > 0;) {
    for (std::size_t j = after.size(); j-- > 0;)
      shared[i][j] =
          before[i] == after[j] ? shared[i + 1][j + 1] + 1 : std::max(shared[i + 1][j], shared[i][j + 1]);
  }
  std::vector<bool> changed(after.size(), true);
  for (std::size_t i = 0, j = 0; i < before.size() && j < after.size();) {
    if (before[i] == after[j]) {
      changed[j++] = false;
      ++i;
    } else {
      ++(shared[i + 1][j] >= shared[i][j + 1] ? i : j);
    }
  }
  return changed;
}

std::optional<Listing> variant_listing(std::string_view demo, std::string_view row) {
  const VariantCode* code = find_variant_code(demo, row);
  if (code == nullptr) return std::nullopt;
  const VariantCode* previous = predecessor(variant_codes(demo), code);
  const std::vector<Excerpt> now = excerpts_of(*code);
  const std::vector<Excerpt> before = previous != nullptr ? excerpts_of(*previous) : now;
  const std::vector<bool> changed = changed_lines(lines_outside(before, now), lines_outside(now, before));

  Listing listing;
  if (previous != nullptr)
    listing.compared_with = std::string(row.substr(0, row.rfind(code->name))).append(previous->name);
  std::size_t compared = 0;
  const Excerpt* last = nullptr;
  for (const Excerpt& excerpt : now) {
    if (last != nullptr) listing.lines.emplace_back();
    if (last == nullptr || last->file != excerpt.file)
      listing.lines.push_back({"// " + std::string(excerpt.file)});
    const bool shared = std::ranges::count(before, excerpt) > 0;
    int number = excerpt.line;
    for (const std::string_view line : excerpt.lines())
      listing.lines.push_back({std::string(line), number++, !shared && changed[compared++]});
    last = &excerpt;
  }
  return listing;
}

}  // namespace lucida::lab
