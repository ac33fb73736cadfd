#include "app/viewer/pages/variant_rows.h"

#include <algorithm>
#include <map>

#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

using Reading = std::optional<double>;

/// One figure may stretch a scale to this many times what the others need.
constexpr double kMostStretch = 8;

Reading percent(Reading share) { return share ? Reading(100 * *share) : std::nullopt; }

void set_scale(BarGroup& group, MeasureIndex measure) {
  std::vector<double> values;
  for (const VariantRow& row : group.rows) {
    values.push_back(*kMeasures[measure].read(row.figures()));
    const double share = row.figures().share_of_limit.value_or(0);
    if (share <= 0 || (measure != kBandwidth && measure != kOfLimit) || group.limit_recorded) continue;
    group.limit = values.back() / share;
    group.limit_recorded = row.result->recorded != nullptr;
  }
  std::ranges::sort(values);
  const double usual = values[(values.size() - 1) / 2];
  for (const double value : values) {
    if (measure != kTime || value <= kMostStretch * usual) group.top = value;
  }
  // A bar that is cut must still look longer than any that is whole.
  if (group.top < values.back()) group.top *= 1.25;
  if (group.limit && *group.limit <= kMostStretch * group.top) group.top = std::max(group.top, *group.limit);
}

}  // namespace

constexpr std::array<Measure, 6> kMeasures = {
    Measure{"Time", " ms", [](const render::VariantResult& r) { return r.median_ms; }},
    Measure{"Bandwidth", " GB/s", [](const render::VariantResult& r) { return r.gb_per_s; }},
    Measure{"Rays", " M/s", [](const render::VariantResult& r) { return r.mrays_per_s; }},
    Measure{"Of limit", "%", [](const render::VariantResult& r) { return percent(r.share_of_limit); }, true},
    Measure{"Registers", "", [](const render::VariantResult& r) { return Reading(r.registers); }, true},
    Measure{"Occupancy", "%", [](const render::VariantResult& r) { return percent(r.occupancy); }, true},
};

bool Measure::used_in(std::span<const VariantRow> rows) const {
  return std::ranges::any_of(rows, [this](const VariantRow& row) { return read(row.figures()).has_value(); });
}

std::string Measure::text(const VariantRow& row) const {
  const Reading value = read(row.figures());
  if (!value) return "";
  return (whole ? formatted("{:.0f}", *value) : rounded(*value)) + unit;
}

std::vector<VariantRow> variant_rows(const EngineStatus& status, std::span<const render::VariantResult> own) {
  std::vector<VariantRow> rows;
  // The CPU's rows of every problem may come before any of the GPU's, so a problem's last row gives its
  // place.
  std::map<std::string_view, std::size_t> place;
  for (const render::VariantResult& result : status.results) {
    if (!result.is_limit) place[result.problem] = rows.size() + 1;
    rows.push_back({.result = &result, .stale = rows.size() >= status.fresh_results});
  }
  for (const render::VariantResult& result : own) {
    rows.push_back({.result = &result, .own = true});
    place.emplace(result.problem, rows.size());
  }
  std::ranges::stable_sort(rows, {}, [&place](const VariantRow& row) {
    return row.result->is_limit ? 0 : place[row.result->problem];
  });
  return rows;
}

std::string recording_notice(std::span<const VariantRow> rows) {
  for (const VariantRow& row : rows) {
    if (row.result->recorded)
      return "Blue rows were skipped: they need a GPU. " + row.result->recorded->caption();
  }
  return "";
}

MeasureIndex fairest_measure(std::span<const VariantRow> rows) {
  return kMeasures[kBandwidth].used_in(rows) ? kBandwidth : kTime;
}

std::vector<BarGroup> bar_groups(std::span<const VariantRow> rows, MeasureIndex measure) {
  std::vector<BarGroup> groups;
  for (const VariantRow& row : rows) {
    if (row.result->is_limit || !kMeasures[measure].read(row.figures())) continue;
    if (groups.empty() || groups.back().problem != row.result->problem)
      groups.push_back({row.result->problem});
    groups.back().rows.push_back(row);
  }
  for (BarGroup& group : groups) set_scale(group, measure);
  return groups;
}

}  // namespace lucida::viewer
