// The panel at the window's left: what is open, and a row of pages.
#pragma once

#include "app/viewer/files/file_actions.h"
#include "app/viewer/pages/camera_page.h"
#include "app/viewer/pages/device_page.h"
#include "app/viewer/pages/timings_page.h"
#include "app/viewer/widgets/thumbnails.h"
#include "app/viewer/workbench/kernel_pane.h"
#include "app/viewer/workspace/main_area.h"

namespace lucida::viewer {

enum class Page { kLight, kObjects, kCamera, kPicture, kSettings, kTimings, kDevice };

class Panel {
 public:
  Panel(Session& session, Editor& editor, CameraControl& camera, FileActions& files, KernelLab& kernels,
        KernelPane& pane, std::string gl_renderer)
      : session_(session),
        editor_(editor),
        camera_(camera),
        files_(files),
        kernels_(kernels),
        pane_(pane),
        camera_page_(session, editor, camera),
        device_(std::move(gl_renderer)) {}

  /// In the pointer's units.
  static float width();
  TimingsPage& timings() { return timings_; }

  /// Returns true if the user asked for the variants to be timed.
  bool draw(const Region& where, const EngineStatus& status, const Screen& screen,
            const Responsiveness& responsiveness);

 private:
  void follow_the_user();
  bool draw_lab_header();
  void draw_tabs();

  Session& session_;
  Editor& editor_;
  CameraControl& camera_;
  FileActions& files_;
  KernelLab& kernels_;
  KernelPane& pane_;
  Page page_ = Page::kLight;
  int generation_ = 0;
  CameraPage camera_page_;
  Thumbnails thumbnails_;
  TimingsPage timings_;
  DevicePage device_;
};

}  // namespace lucida::viewer
