#include "app/lab/recorded/recorded.h"

#include <nlohmann/json.hpp>

#include "app/base/wording.h"
#include "app/lab/demos/table.h"
#include "embedded/recorded_figures.h"
#include "kernels/core/format.h"

namespace lucida::lab {
namespace {

render::VariantResult recorded_row(const nlohmann::json& fields) {
  render::VariantResult row{.variant = fields.at("variant"), .note = fields.at("note")};
  const auto read = [&fields]<class T>(const char* key, std::optional<T>& figure) {
    if (fields.contains(key)) figure = fields.at(key).get<T>();
  };
  read("median_ms", row.median_ms);
  read("gb_per_s", row.gb_per_s);
  read("mrays_per_s", row.mrays_per_s);
  read("share_of_limit", row.share_of_limit);
  read("registers", row.registers);
  read("occupancy", row.occupancy);
  fields.at("runs_ms").get_to(row.runs_ms);
  if (fields.contains("blocks")) row.launch = {fields.at("blocks"), fields.at("block")};
  return row;
}

std::shared_ptr<const render::Recording> find_recording(const std::string& demo, const std::string& variant,
                                                        const std::string& settings) {
  static const nlohmann::json file = nlohmann::json::parse(recorded_figures[0].second);
  for (const nlohmann::json& fields : file.at("results")) {
    if (fields.at("demo") != demo || fields.at("variant") != variant) continue;
    const std::string then = file.at("settings").at(demo);
    return std::make_shared<render::Recording>(
        render::Recording{file.at("device_name"), then, then == settings, recorded_row(fields)});
  }
  return nullptr;
}

}  // namespace

std::string bench_settings(const DemoInfo& demo, const DemoInput& input) {
  std::vector<Param> params = demo.params;
  if (demo.create) params.emplace_back(&render::Settings::Render::seed);
  std::string list = demo.create ? formatted("size={}x{}", input.size.x, input.size.y) : "";
  for (const Param param : params) add_to_list(list, param->key + "=" + to_text(input.params.value(param)));
  return list;
}

DemoInfo with_recordings(const DemoInfo& demo) {
  DemoInfo wrapped = demo;
  wrapped.bench = [demo](const Device& device, const DemoInput& input, const render::ResultSink& sink) {
    demo.bench(device, input, [&](render::VariantResult row) {
      if (row.note == kNeedsGpu)
        row.recorded = find_recording(demo.name, row.variant, bench_settings(demo, input));
      return sink(row);
    });
  };
  return wrapped;
}

}  // namespace lucida::lab
