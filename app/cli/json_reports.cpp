#include <iomanip>
#include <iostream>

#include "app/base/params_json.h"
#include "app/base/wording.h"
#include "app/cli/json_output.h"
#include "app/io/builtin/builtin.h"
#include "app/lab/registry.h"
#include "kernels/exec/properties.h"

namespace lucida::cli::json {
namespace {

std::vector<std::string> names(const std::vector<std::filesystem::path>& paths) {
  return {paths.begin(), paths.end()};
}

template <class... Ts>
Json alternative(const std::variant<Ts...>& value) {
  return std::visit(
      []<class T>(const T& v) -> Json {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nullptr;
        } else {
          return v;
        }
      },
      value);
}

/// Every field, null where it does not apply.
Json result_json(const std::string& demo, const render::VariantResult& result) {
  const render::VariantResult recorded = result.recorded ? result.recorded->row : render::VariantResult();
  return {{"demo", demo},
          {"variant", result.variant},
          {"device", result.device},
          {"status", status_name(result.status)},
          {"value", alternative(result.value)},
          {"median_ms", or_null(result.median_ms)},
          {"gb_per_s", or_null(result.gb_per_s)},
          {"mrays_per_s", or_null(result.mrays_per_s)},
          {"share_of_limit", or_null(result.share_of_limit)},
          {"registers", or_null(result.registers)},
          {"occupancy", or_null(result.occupancy)},
          {"note", result.note},
          {"runs_ms", result.runs_ms},
          {"blocks", result.launch ? Json(result.launch->blocks) : Json()},
          {"block", result.launch ? Json(result.launch->block) : Json()},
          {"recorded_on", result.recorded ? Json(result.recorded->card) : Json()},
          {"recorded_settings", result.recorded ? Json(result.recorded->settings) : Json()},
          {"recorded_median_ms", or_null(recorded.median_ms)},
          {"recorded_gb_per_s", or_null(recorded.gb_per_s)},
          {"recorded_mrays_per_s", or_null(recorded.mrays_per_s)},
          {"recorded_share_of_limit", or_null(recorded.share_of_limit)},
          {"recorded_registers", or_null(recorded.registers)},
          {"recorded_occupancy", or_null(recorded.occupancy)}};
}

Json camera_json(const scene::NamedCamera& named, const SceneReport& scene) {
  const kernels::Camera& camera = named.camera;
  return {{"name", named.name},
          {"eye", value_json(scene.absolute(camera.eye))},
          {"target", value_json(scene.absolute(camera.target))},
          {"up", value_json(camera.up)},
          {"fov", camera.fov},
          {"orthographic", camera.orthographic}};
}

void print_csv_row(const Json& cells) {
  const char* separator = "";
  for (const Json& cell : cells) {
    std::cout << std::exchange(separator, ",");
    if (cell.is_number()) std::cout << cell;
    for (std::size_t i = 0; cell.is_array() && i < cell.size(); ++i)
      std::cout << (i > 0 ? " " : "") << cell[i];
    if (!cell.is_string()) continue;
    const std::string text = without_controls(cell.get_ref<const std::string&>());
    if (text.find_first_of(",\"") == std::string::npos) {
      std::cout << text;
    } else {
      std::cout << std::quoted(text, '"', '"');
    }
  }
  std::cout << '\n';
}

Json render_json(const Device& device, const std::string& name, const batch::ExportResult& result) {
  std::vector<std::filesystem::path> outputs = result.outputs;
  outputs.insert(outputs.end(), result.videos.begin(), result.videos.end());
  return {{"demo", result.demo},
          {"scene", result.source.empty() ? Json() : Json(result.source)},
          {"device", device.id()},
          {"device_name", name},
          {"width", result.size.x},
          {"height", result.size.y},
          {"spp", result.stats.samples},
          {"resumed_spp", result.resumed_samples},
          {"converged", result.stats.converged},
          {"interrupted", result.finished_early},
          {"frames", result.frames},
          {"triangles", result.triangles},
          {"load_ms", result.load_ms},
          {"build_ms", result.stats.build_ms},
          {"render_ms", result.stats.render_ms},
          {"rays", result.stats.rays},
          {"mean", value_json(result.mean)},
          {"nonfinite_samples", result.stats.nonfinite_samples},
          {"outputs", names(outputs)},
          {"warnings", result.warnings}};
}

}  // namespace

void print(const Json& document) {
  std::cout << with_escaped_controls(document.dump(2, ' ', false, Json::error_handler_t::replace)) << '\n';
}

void print_render(const RenderReport& report) {
  print(render_json(report.device, device_name(report.device), report.result));
}

void print_batch(const BatchReport& report) {
  using enum batch::ModelOutcome::Status;
  const std::string name = device_name(report.device);
  Json models = Json::array();
  for (const batch::ModelOutcome& outcome : report.result.outcomes) {
    const std::string& model = report.models[models.size()];
    const batch::ModelOutcome::Status status = outcome.status;
    models.push_back(
        {{"model", model.empty() ? Json() : Json(model)},
         {"status", status == kRendered  ? "rendered"
                    : status == kSkipped ? "skipped"
                    : status == kFailed  ? "failed"
                                         : "not_reached"},
         {"error", status == kFailed ? Json(outcome.error) : Json()},
         {"outputs", names(outcome.files)},
         {"render", status == kRendered ? render_json(report.device, name, outcome.result) : Json()}});
  }
  print({{"device", report.device.id()},
         {"device_name", name},
         {"rendered", report.result.count(kRendered)},
         {"skipped", report.result.count(kSkipped)},
         {"failed", report.result.count(kFailed)},
         {"interrupted", report.interrupted},
         {"total_ms", report.total_ms},
         {"models", models}});
}

void print_merge(const batch::MergeJob& job, const batch::MergeResult& result) {
  Json ranges = Json::array();
  for (const batch::Range range : result.ranges) ranges.push_back({range.begin, range.end});
  print({{"width", result.size.x},
         {"height", result.size.y},
         {"spp", result.samples},
         {"samples", ranges},
         {"mean", value_json(result.mean)},
         {"parts", names(job.parts)},
         {"outputs", names(job.outputs)},
         {"warnings", result.warnings}});
}

Json bench_json(const Device& device, std::span<const DemoResults> results) {
  Json list = Json::array();
  Json all_settings = Json::object();
  for (const auto& [demo, variants, settings] : results) {
    for (const render::VariantResult& variant : variants) list.push_back(result_json(demo, variant));
    if (!settings.empty()) all_settings[demo] = settings;
  }
  return {{"device", device.id()},
          {"device_name", device_name(device)},
          {"settings", all_settings},
          {"results", list}};
}

void print_bench(const Device& device, std::span<const DemoResults> results) {
  print(bench_json(device, results));
}

void print_bench_csv(std::span<const DemoResults> results) {
  const Json fields = result_json({}, {});
  Json header;
  for (const auto& field : fields.items()) header.push_back(field.key());
  print_csv_row(header);
  for (const auto& [demo, variants, settings] : results) {
    for (const render::VariantResult& variant : variants) print_csv_row(result_json(demo, variant));
  }
}

void print_info(const SceneReport& scene) {
  const Bounds& bounds = scene.bounds;
  Json animations = Json::array();
  Json seconds = Json::array();
  for (const scene::Clip& clip : scene.clips) {
    animations.push_back(clip.name);
    seconds.push_back(clip.seconds);
  }
  Json nodes = Json::array();
  for (const NodeReport& node : scene.nodes)
    nodes.push_back({{"path", node.path}, {"triangles", node.triangles}, {"hidden", node.hidden}});
  Json cameras = Json::array();
  for (const scene::NamedCamera& camera : scene.cameras) cameras.push_back(camera_json(camera, scene));
  print({{"scene", scene.source},
         {"triangles", scene.triangles},
         {"points", scene.points},
         {"meshes", scene.meshes},
         {"instances", scene.instances},
         {"spheres", scene.spheres},
         {"materials", scene.materials},
         {"material_names", scene.material_names},
         {"images", scene.images},
         {"lights", scene.punctual_lights},
         {"area_lights", scene.area_lights},
         {"emitters", scene.emitters},
         {"cameras", cameras},
         {"variants", scene.variants},
         {"animations", animations},
         {"animation_seconds", seconds},
         {"bounds", bounds.empty() ? Json()
                                   : Json{{"min", value_json(scene.absolute(bounds.lo))},
                                          {"max", value_json(scene.absolute(bounds.hi))}}},
         {"nodes", std::move(nodes)},
         {"warnings", scene.warnings}});
}

void print_devices() {
  Json list = Json::array();
  for (const DeviceProperties& device : all_device_properties()) {
    Json entry = {{"id", device.id}, {"name", device.name}};
    for (const Property& property : device.properties) entry[property.key] = alternative(property.value);
    list.push_back(entry);
  }
  const GpuProbe probe = probe_gpus();
  print({{"devices", list}, {"no_gpu_reason", probe.count == 0 ? Json(probe.reason) : Json()}});
}

void print_list() {
  Json demo_list = Json::array();
  Json gpu_demos = Json::array();  // apart, since scripts count on running each of `demos` on any device
  Json parameters = Json::array();
  for (const Param param : lab::common_params()) parameters.push_back(spec_json(*param));
  for (const lab::DemoInfo* demo : lab::demo_choices()) {
    Json& list = demo_name(demo) == lab::kPictureDemo ? gpu_demos : demo_list;
    list.push_back({{"name", demo_name(demo)},
                    {"title", demo_title(demo)},
                    {"explanation", demo != nullptr ? demo->explanation : lab::kPathTracerExplanation},
                    {"picture", has_picture(demo)},
                    {"uses_scene", lab::uses_scene(demo_name(demo))}});
    for (const Param param : own_params(demo))
      parameters.emplace_back(spec_json(*param))["demo"] = demo_name(demo);
  }
  Json scenes = Json::array();
  for (const std::string& name : io::builtin_scene_names()) scenes.push_back("builtin:" + name);
  print({{"demos", demo_list}, {"gpu_demos", gpu_demos}, {"scenes", scenes}, {"parameters", parameters}});
}

}  // namespace lucida::cli::json
