#include "app/viewer/editor/highlight.h"

#include "app/viewer/widgets/widgets.h"
#include "kernels/exec/timer.h"

namespace lucida::edit {
namespace {

using namespace std::chrono_literals;

/// An outline that takes no longer than this may trail the object, as the picture itself does.
constexpr double kPromptMs = 40;
/// With more pieces than this it is foliage or fur, which an outline would only bury.
constexpr std::size_t kMaxRuns = 30000;

}  // namespace

void Highlight::start(const Subject& subject, std::span<const u32> instances) {
  const int width = std::max(2, static_cast<int>(std::lround(em(0.13F))));
  tracing_ = std::async(std::launch::async,
                        [subject, width, parts = std::vector(instances.begin(), instances.end())] {
                          const Stopwatch clock;
                          Silhouette silhouette(subject.view);
                          const Scene& scene = *subject.scene;
                          for (const u32 part : parts)
                            silhouette.add(scene.meshes[scene.instances[part].mesh], subject.transform);
                          if (parts.empty())
                            silhouette.add_sphere(subject.transform[3], subject.transform[0].x);
                          const std::vector<Run> runs = silhouette.runs(width);
                          if (runs.size() > kMaxRuns) return Outline{subject, {}, {}, clock.ms()};
                          return Outline{subject, border(runs, width), border(runs, width + 1), clock.ms()};
                        });
}

void Highlight::collect(std::chrono::milliseconds patience) {
  if (tracing_.valid() && tracing_.wait_for(patience) == std::future_status::ready) outline_ = tracing_.get();
}

void Highlight::draw(Stage& stage, const Projection& view, const Painter& painter) {
  drawn_frame_ = ImGui::GetFrameCount();
  collect(0ms);
  const Selection& selection = stage.selection();
  if (!selection.is_object()) return outline_.reset();
  const Subject subject{stage.scene(), selection.index, stage.selected_transform(), view};
  const bool hidden = stage.is_hidden(selection);
  if (!hidden && !tracing_.valid() && (!outline_ || outline_->subject != subject)) {
    start(subject, stage.edited().catalog().instances(selection.index));
    collect(2ms);
  }

  const bool fits = outline_ && outline_->subject.object == subject.object &&
                    (outline_->subject == subject || outline_->ms < kPromptMs);
  if (hidden || !fits || outline_->line.empty()) {
    const Bounds& box = stage.selected_bounds();
    return painter.brackets(view, subject.transform, box.lo, box.hi,
                            faded(kSelectedColor, hidden ? 0.5F : 1));
  }
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  const auto fill = [&](const std::vector<Run>& runs, ImU32 color) {
    for (const Run& run : runs) {
      canvas->AddRectFilled(painter.on_screen({run.begin, run.row}),
                            painter.on_screen({run.end, run.row + 1}), color);
    }
  };
  fill(outline_->rim, faded(kRimColor, 0.7F));
  fill(outline_->line, kSelectedColor);
}

}  // namespace lucida::edit
