#include "app/batch/sample_record.h"

#include <cstdint>

#include <nlohmann/json.hpp>

#include "kernels/core/error.h"

namespace lucida::batch {

std::string record_text(const SampleRecord& record) {
  nlohmann::json ranges = nlohmann::json::array();
  for (const Range range : record.ranges) ranges.push_back({range.begin, range.end});
  const nlohmann::json json = {
      {"ranges", ranges}, {"recipe", record.fingerprint}, {"scene_values", record.scene_values}};
  return json.dump();
}

SampleRecord parse_record(std::string_view text) {
  constexpr const char* kDamaged = "its record of samples is damaged";
  SampleRecord record;
  try {
    const auto json = nlohmann::json::parse(text);
    json.at("recipe").get_to(record.fingerprint);
    json.at("scene_values").get_to(record.scene_values);
    for (const nlohmann::json& range : json.at("ranges")) {
      if (!range.at(0).is_number_integer() || !range.at(1).is_number_integer()) throw Error(kDamaged);
      const double begin = range.at(0);
      const double end = range.at(1);
      const int reached = record.ranges.empty() ? 0 : record.ranges.back().end;
      if (begin < reached || end <= begin || end > INT32_MAX) throw Error(kDamaged);
      record.ranges.push_back({static_cast<int>(begin), static_cast<int>(end)});
    }
  } catch (const nlohmann::json::exception&) {
    throw Error(kDamaged);
  }
  if (record.ranges.empty()) throw Error(kDamaged);
  return record;
}

}  // namespace lucida::batch
