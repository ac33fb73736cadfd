#include "app/viewer/pages/timings_page.h"

#include <algorithm>

#include <implot.h>

#include "app/viewer/pages/variant_charts.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

constexpr double kHistorySeconds = 6;

std::string in_ms(double ms) { return rounded(ms) + " ms"; }

void draw_renderer_facts(const EngineStatus& status, const Frame* frame) {
  const render::Stats& stats = status.stats;
  const Facts facts("renderer");
  if (frame != nullptr) {
    if (stats.samples > 0) {
      facts.row(status.demo != nullptr && !status.progressive ? "Time a frame" : "Time a sample",
                in_ms(stats.render_ms / stats.samples));
    }
    facts.row("Resolution", formatted("{} x {}{}", frame->size.x, frame->size.y,
                                      frame->divider > 1 ? formatted(" (1/{})", frame->divider) : ""));
    facts.row("Samples a pixel", with_commas(stats.samples));
    facts.row("Rendering time", rounded(stats.render_ms / 1000) + " s");
    if (stats.rays > 0 && stats.render_ms > 0) {
      facts.row("Rays a second",
                rounded(static_cast<double>(stats.rays) / stats.render_ms / 1e3) + " million");
    }
    if (stats.nonfinite_samples > 0) facts.row("Samples dropped", with_commas(stats.nonfinite_samples));
    if (stats.build_ms > 0) facts.row("Scene build", in_ms(stats.build_ms));
    if (status.pose_ms) facts.row("Pose (scene sync)", in_ms(*status.pose_ms));
    facts.row("Last batch", in_ms(status.batch_ms));
    for (const render::StageTime& stage : stats.stages) facts.row("    " + stage.name, in_ms(stage.ms));
  }
  facts.row("Memory in buffers",
            rounded(static_cast<double>(allocated_bytes(status.device)) / (1 << 20)) + " MiB");
}

}  // namespace

void TimingsPage::Series::add(double time, double value) {
  const auto stale = std::ranges::lower_bound(seconds, time - kHistorySeconds) - seconds.begin();
  seconds.erase(seconds.begin(), seconds.begin() + stale);
  ms.erase(ms.begin(), ms.begin() + stale);
  seconds.push_back(time);
  ms.push_back(value);
}

void TimingsPage::record(double seconds, double window_ms, const EngineStatus& status) {
  now_ = seconds;
  window_.add(seconds, window_ms);
  if (std::exchange(demo_, status.demo) != status.demo) {
    batch_ = {};
    stages_.clear();
  }
  if (status.activity != Activity::kRendering) return;
  batch_.add(seconds, status.batch_ms);
  for (const render::StageTime& stage : status.stats.stages) stages_[stage.name].add(seconds, stage.ms);
}

std::size_t TimingsPage::frames_per_second() const {
  return window_.seconds.end() - std::ranges::upper_bound(window_.seconds, now_ - 1);
}

void TimingsPage::draw_plot() const {
  if (!ImPlot::BeginPlot("##timings", {-1, em(15)}, ImPlotFlags_NoInputs | ImPlotFlags_NoMouseText)) return;
  double highest = 1;
  for (const Series* series : {&window_, &batch_}) highest = std::max(highest, spread_of(series->ms).p95);
  ImPlot::SetupAxes(nullptr, "ms", ImPlotAxisFlags_NoDecorations);
  ImPlot::SetupAxesLimits(now_ - kHistorySeconds, now_, 0, 5.2 * std::ceil(1.5 * highest / 5),
                          ImPlotCond_Always);
  ImPlot::SetupLegend(ImPlotLocation_NorthWest);
  const auto line = [](const std::string& name, const Series& series) {
    ImPlot::PlotLine(name.c_str(), series.seconds.data(), series.ms.data(),
                     static_cast<int>(series.ms.size()));
  };
  line("frame", window_);
  line("batch", batch_);
  for (const auto& [name, series] : stages_) line(name, series);
  ImPlot::EndPlot();
}

void TimingsPage::draw_window(const Screen& screen, const Responsiveness& responsiveness) const {
  const Facts facts("window");
  facts.row("Frames a second", std::to_string(frames_per_second()));
  if (!window_.ms.empty()) facts.row("Frame time", in_ms(spread_of(window_.ms).median));
  if (screen.frame()) facts.row("Resolve and upload", in_ms(screen.presenter().last_ms()));
  if (responsiveness.last_latency_ms() > 0)
    facts.row("Edit to screen", in_ms(responsiveness.last_latency_ms()));
}

void TimingsPage::draw(const EngineStatus& status, const Screen& screen, const Responsiveness& responsiveness,
                       std::span<const render::VariantResult> own) const {
  if (status.demo == nullptr) {
    draw_plot();
    ImGui::SeparatorText("Window");
    draw_window(screen, responsiveness);
    ImGui::SeparatorText("Renderer");
    return draw_renderer_facts(status, screen.frame().get());
  }
  if (has_picture(status.demo)) {
    ImGui::SeparatorText("Kernel");
    draw_renderer_facts(status, screen.frame().get());
  }
  if (status.demo->bench) {
    ImGui::SeparatorText("Variants");
    const std::vector<VariantRow> rows = variant_rows(status, own);
    if (rows.empty()) {
      dim_paragraph("None has been timed yet.");
    } else {
      draw_runs(rows);
    }
  }
  if (has_picture(status.demo) && section("Window", false)) {
    draw_plot();
    draw_window(screen, responsiveness);
  }
}

}  // namespace lucida::viewer
