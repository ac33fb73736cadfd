// Everything right of the panel: input over the picture, the pixel probe, and a demo's variants.
#pragma once

#include "app/viewer/editor/editor.h"
#include "app/viewer/pages/variants_view.h"
#include "app/viewer/session/kernels/kernel_lab.h"
#include "app/viewer/widgets/widgets.h"
#include "app/viewer/workspace/camera_input.h"

namespace lucida::viewer {

class MainArea {
 public:
  /// `picture` lies inside `area`. `editor` is null while its handles are hidden. Returns true while the
  /// camera is moving.
  bool draw(Session& session, Editor* editor, CameraControl& control, KernelLab& kernels,
            const EngineStatus& status, const Region& area, const Region& picture);
  /// Opens the variants over the picture, for a demo that has one.
  void show_variants(const lab::DemoInfo* demo) { variants_of_ = demo; }

  bool probing = false;

 private:
  void draw_lesson(Session& session, KernelLab& kernels, const EngineStatus& status);
  void draw_variants_sheet(Session& session, const EngineStatus& status, const Region& area);
  void draw_probe(Engine& engine, const EngineStatus& status, const Region& picture) const;

  CameraInput camera_;
  VariantsView variants_;
  std::optional<const lab::DemoInfo*> variants_of_;
};

}  // namespace lucida::viewer
