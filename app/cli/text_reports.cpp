#include <algorithm>
#include <iostream>

#include "app/base/wording.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "app/io/builtin/builtin.h"
#include "app/lab/registry.h"
#include "kernels/core/format.h"
#include "kernels/exec/properties.h"

namespace lucida::cli::text {
namespace {

std::string fixed(std::optional<double> x, int decimals) {
  return x ? formatted("{:.{}f}", *x, decimals) : "";
}

std::string percent(std::optional<double> share) { return share ? fixed(100 * *share, 0) + "%" : ""; }

std::string answer(const render::VariantResult& result) {
  if (const auto* whole = std::get_if<u64>(&result.value)) return std::to_string(*whole);
  if (const auto* number = std::get_if<double>(&result.value)) return formatted("{:.7g}", *number);
  return "";
}

void print_variants(const std::vector<render::VariantResult>& variants, bool recorded) {
  std::vector<Row> rows = {{"Variant", "Device", "Status", "Value", "Median ms", "GB/s", "Mrays/s",
                            "Of limit", "Registers", "Occupancy", "Note"}};
  for (const render::VariantResult& r : variants) {
    rows.push_back({r.variant, r.device, recorded ? "recorded" : status_name(r.status), answer(r),
                    fixed(r.median_ms, 3), fixed(r.gb_per_s, 1), fixed(r.mrays_per_s, 1),
                    percent(r.share_of_limit), fixed(r.registers, 0), percent(r.occupancy), r.note});
  }
  Row& header = rows.front();
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (std::all_of(rows.begin() + 1, rows.end(), [i](const Row& row) { return row[i].empty(); }))
      header[i].clear();
  }
  print_table(rows, 3, header.size() - 1);
  std::cout << '\n' << std::flush;
}

void print_parameters(std::string_view owner, const std::vector<Param>& params) {
  if (params.empty()) return;
  std::cout << "\nParameters of " << owner << '\n';
  for (const Param param : params) {
    const ParamSpec& spec = *param;
    const std::string fallback = to_text(spec.default_value);
    std::cout << formatted("  {}{}: {}; default {}\n      {}\n", spec.key,
                           spec.flag.empty() ? "" : " or " + spec.flag, accepted(spec),
                           fallback.empty() ? "empty" : fallback, spec.help);
  }
}

/// A long tree loses its deepest levels, and then its last lines.
void print_tree(const std::vector<NodeReport>& nodes) {
  constexpr std::ptrdiff_t kMostLines = 40;
  if (nodes.empty()) return;
  u32 deepest = 0;
  const auto down_to = [&nodes](u32 depth) {
    return std::ranges::count_if(nodes, [depth](const NodeReport& node) { return node.depth <= depth; });
  };
  // One group at the top says nothing, so a level is kept if those above it are few.
  while (deepest < kMostLines && (down_to(deepest + 1) <= kMostLines || down_to(deepest) < kMostLines / 4))
    ++deepest;
  std::cout << "Nodes\n";
  std::vector<Row> rows;
  for (const NodeReport& node : nodes) {
    if (node.depth > deepest || std::ssize(rows) == kMostLines) continue;
    rows.push_back({std::string(std::size_t{2} * node.depth, ' ') + node.name,
                    node.hidden          ? "hidden"
                    : node.triangles > 0 ? counted(node.triangles, "triangle")
                                         : ""});
  }
  print_table(rows, 1, 2);
  if (rows.size() < nodes.size())
    std::cout << formatted("  and {} more, which --json lists\n", with_commas(nodes.size() - rows.size()));
}

/// `files` are in the order of their frames.
void print_saved(const std::vector<std::filesystem::path>& files, int frames) {
  const std::size_t a_frame = files.size() / frames;
  for (std::size_t i = 0; i < a_frame; ++i) {
    const std::string last = frames > 1 ? " to " + files[files.size() - a_frame + i].string() : "";
    print_line("Saved " + files[i].string() + last);
  }
}

}  // namespace

void print_render(const RenderReport& report) {
  const batch::ExportResult& result = report.result;
  const render::Stats& stats = result.stats;
  if (result.frames == 0) {
    std::cout << "The checkpoint's frames are all there already\n";
    return;
  }
  const bool stills = result.frames == result.views;
  if (result.frames > 1) std::cout << result.frames << (stills ? " views of " : " frames of ");
  std::cout << formatted("{}x{} at {} spp in {:.2f} s on {}", result.size.x, result.size.y, stats.samples,
                         stats.render_ms / 1000, device_name(report.device));
  if (stats.rays > 0)
    std::cout << formatted(", {:.1f} million rays a second", stats.rays / stats.render_ms / 1000);
  std::cout << '\n';
  if (result.resumed_samples > 0) std::cout << "Resumed at " << result.resumed_samples << " spp\n";
  if (stats.converged) std::cout << "Reached the noise threshold\n";
  print_saved(result.outputs, stills ? 1 : result.frames);
  print_saved(result.videos, 1);
}

void print_model(std::size_t model, std::size_t count, const batch::ExportResult& result) {
  constexpr std::size_t kMostNames = 3;
  std::vector<std::filesystem::path> files = result.videos;
  files.insert(files.end(), result.outputs.begin(), result.outputs.end());
  std::string list;
  for (std::size_t i = 0; i < std::min(files.size(), kMostNames); ++i) add_to_list(list, files[i].string());
  if (files.size() > kMostNames) list += formatted(" and {} more", with_commas(files.size() - kMostNames));
  // A log shows it at once.
  print_line(formatted("[{}/{}] Saved {}", model + 1, count, list));
  std::cout.flush();
}

void print_batch(const BatchReport& report) {
  using enum batch::ModelOutcome::Status;
  const batch::BatchResult& result = report.result;
  std::cout << formatted("Rendered {} of {} in {:.2f} s on {}\n", with_commas(result.count(kRendered)),
                         counted(report.models.size(), "model"), report.total_ms / 1000,
                         device_name(report.device));
  if (const std::size_t skipped = result.count(kSkipped); skipped > 0)
    std::cout << formatted("Skipped {} whose files were there\n", with_commas(skipped));
  if (const std::size_t left = result.count(kNotReached); left > 0)
    std::cout << formatted("Stopped with {} left; --skip-existing goes on from here\n", with_commas(left));
}

void print_merge(const batch::MergeJob& job, const batch::MergeResult& result) {
  std::cout << formatted("{}x{} at {} spp from {}\n", result.size.x, result.size.y, result.samples,
                         counted(job.parts.size(), "part"));
  print_saved(job.outputs, 1);
}

void print_bench(const Device& device, const DemoResults& results) {
  std::cout << results.demo << " on " << device_name(device) << '\n';
  print_variants(results.variants, false);
  std::vector<render::VariantResult> recorded;
  for (const render::VariantResult& result : results.variants) {
    if (!result.recorded) continue;
    if (recorded.empty()) std::cout << result.recorded->caption() << '\n';
    recorded.push_back(result.recorded->row);
  }
  if (!recorded.empty()) print_variants(recorded, true);
}

void print_info(const SceneReport& scene) {
  const Bounds& bounds = scene.bounds;
  std::vector<Row> rows = {
      {"Triangles", std::to_string(scene.triangles)},
      {"Meshes", std::to_string(scene.meshes)},
      {"Instances", std::to_string(scene.instances)},
      {"Spheres", std::to_string(scene.spheres)},
      {"Materials", std::to_string(scene.materials)},
      {"Images", std::to_string(scene.images)},
      {"Lights", formatted("{} punctual, {} emissive", scene.punctual_lights, scene.emitters) +
                     (scene.area_lights > 0 ? formatted(", {} area", scene.area_lights) : "")},
      {"Bounds", bounds.empty()
                     ? "empty"
                     : to_text(scene.absolute(bounds.lo)) + " to " + to_text(scene.absolute(bounds.hi))},
  };
  if (scene.points > 0) rows.insert(rows.begin(), {"Points", std::to_string(scene.points)});
  for (std::size_t i = 0; i < scene.cameras.size(); ++i) {
    const auto& [name, camera, node] = scene.cameras[i];
    rows.push_back({formatted("Camera {}", i),
                    formatted("'{}' --eye {} --target {} --fov {}", name, to_text(scene.absolute(camera.eye)),
                              to_text(scene.absolute(camera.target)), camera.fov)});
  }
  for (const std::string& name : scene.variants) rows.push_back({"Variant", name});
  for (const scene::Clip& clip : scene.clips)
    rows.push_back({"Animation", formatted("{} ({:.3g} s)", clip.name, clip.seconds)});
  for (const std::string& warning : scene.warnings) rows.push_back({"Warning", warning});
  print_line(scene.source);
  print_table(rows);
  print_tree(scene.nodes);
}

void print_devices() {
  for (const DeviceProperties& device : all_device_properties()) {
    std::vector<Row> rows;
    rows.reserve(device.properties.size());
    for (const Property& property : device.properties) rows.push_back({property.label, property.text});
    std::cout << device.id << ": " << device.name << '\n';
    print_table(rows);
  }
  if (const GpuProbe probe = probe_gpus(); probe.count == 0) std::cout << "No GPU: " << probe.reason << '\n';
}

void print_list() {
  std::vector<Row> rows;
  for (const lab::DemoInfo* demo : lab::demo_choices()) rows.push_back({demo_name(demo), demo_title(demo)});
  std::cout << "Demos\n";
  print_table(rows);
  std::cout << "\nBuilt-in scenes\n";
  for (const std::string& name : io::builtin_scene_names()) std::cout << "  builtin:" << name << '\n';
  print_parameters("every demo", lab::common_params());
  for (const lab::DemoInfo* demo : lab::demo_choices()) print_parameters(demo_name(demo), own_params(demo));
}

}  // namespace lucida::cli::text
