// Puts the viewer's session, engine and display through a seeded run of resizes, demo switches, loads and
// edits in a real window, and fails if host or device memory has grown.
//
//     bench_soak DEVICE STEPS [MODEL...]
#include <algorithm>
#include <fstream>
#include <iostream>
#include <random>

#include <malloc.h>
#include <unistd.h>

#include "app/io/assimp/import_process.h"
#include "app/render/looks.h"
#include "app/render/scene_defaults.h"
#include "app/scene/material_edits.h"
#include "app/scene/pose_edits.h"
#include "app/viewer/display/window.h"
#include "app/viewer/engine/heap.h"
#include "app/viewer/session/navigation.h"
#include "app/viewer/session/session.h"
#include "app/viewer/workspace/screen.h"
#include "kernels/core/format.h"
#include "kernels/exec/properties.h"

namespace lucida {
namespace {

constexpr int kReadings = 10;
constexpr double kMiB = 1 << 20;
/// Allocators keep some of what is freed. A leak of 12 KiB a step exceeds this in 2,000 steps.
constexpr double kSlackMiB = 16;

struct Reading {
  double resident = 0;
  double heap = 0;
  double device = 0;
};

class Soak {
 public:
  Soak(const Device& device, std::vector<std::string> models)
      : device_(device),
        models_(std::move(models)),
        largest_(device.is_cuda() ? ivec2(1280, 720) : ivec2(64, 36)),
        session_({.source = models_.front()}, {}, device.id(), viewer::Window::wake) {
    window_.set_vsync(false);
  }

  void step() {
    const int kind = pick(20);
    if (kind < 5) {
      size_ = {1 + pick(largest_.x), 1 + pick(largest_.y)};
    } else if (kind < 7) {
      switch_demo();
    } else if (kind < 9) {
      open(models_[pick(static_cast<int>(models_.size()))]);
    } else {
      edit();
    }
    show();
  }

  /// In the same state each time, so that any difference is something that was not given back.
  /// The path tracer is closed for it, since its queues keep the largest size that they have needed.
  Reading read() {
    open(models_.front());
    session_.set_demo(lab::find_demo("bitmap"));
    size_ = largest_;
    do {
      show();
    } while (session_.engine().status().activity != viewer::Activity::kIdle);
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    const struct mallinfo2 heap = mallinfo2();
    return {pages * getpagesize() / kMiB, static_cast<double>(heap.uordblks + heap.hblkhd) / kMiB,
            device_.is_cuda() ? -static_cast<double>(free_memory(device_)) / kMiB : 0};
  }

 private:
  int pick(int count) { return static_cast<int>(random_() % count); }

  void switch_demo() {
    // Timing a demo with no picture takes long, so those come less often.
    const lab::DemoInfo* demo = lab::demo_choices()[pick(static_cast<int>(lab::demo_choices().size()))];
    if (!has_picture(demo) && (pick(8) > 0 || !device_.is_cuda())) demo = nullptr;
    session_.params().set(&lab::BenchSettings::runs, 1);
    session_.set_demo(demo);
  }

  void open(const std::string& model) {
    session_.open({model});
    while (session_.busy()) frame();
    session_.consent(true);
  }

  void edit() {
    session_.set_demo(nullptr);
    Params& params = session_.params();
    if (!session_.loaded()) return;
    scene::Scene& scene = session_.scene();
    const scene::PosedScene& posed = session_.posed();
    scene::NodeList objects = posed.subtree({});
    std::erase_if(objects, [&scene](Id<scene::Node> id) { return !material_of(scene.nodes[id]); });
    const scene::NodeList object = {objects[pick(static_cast<int>(objects.size()))]};
    scene::Pose moved = scene.nodes[object[0]].pose;
    moved.move.x += 0.01F;
    kernels::Camera camera = render::camera_from(params);
    viewer::orbit(camera, {0.02F, 0});
    const auto& passes = Param(&render::Settings::View::pass)->choices;
    const std::vector<std::function<void()>> edits = {
        [&] { set_pose(scene, posed, object[0], moved); },
        [&] {
          set_material_changes(scene, material_of(scene.nodes[object[0]]),
                               {{"roughness", pick(100) / 100.0}});
        },
        [&] {
          add_light(scene, posed, {.kind = static_cast<scene::Light::Kind>(pick(4)), .position = camera.eye});
        },
        [&] { duplicate_nodes(scene, posed, object); },
        [&] { group_nodes(scene, posed, object); },
        [&] { objects.size() > 1 ? void(delete_nodes(scene, posed, object)) : void(); },
        [&] { session_.add({models_[pick(static_cast<int>(models_.size()))]}); },
        [&] { params.set(&render::Settings::Scene::time, pick(100) / 100.0); },
        [&] { session_.engine().show_nodes(pick(2) == 0); },
        [&] { session_.set_camera(camera); },
        [&] { params.set(&render::Settings::View::exposure, pick(5) - 2.0); },
        [&] {
          params.set_value(&render::Settings::View::pass, passes[pick(static_cast<int>(passes.size()))]);
        },
        [&] { choose_look(static_cast<render::Look>(pick(5)), params); }};
    if (pick(8) == 0) return session_.undo();
    edits[pick(static_cast<int>(edits.size()))]();
  }

  void frame() {
    window_.wait_events(0.001);
    if (const std::optional<viewer::Edit> sent = session_.update(size_)) {
      edit_ = sent->number;
      if (sent->invalidates > Invalidates::kDisplay) picture_edit_ = edit_;
    }
    screen_.update(session_.engine().take_frame(), session_.params(), edit_);
    for (const std::string& failure :
         {session_.problem(), session_.engine().status().error, screen_.failure()}) {
      if (!failure.empty()) throw Error(failure);
    }
  }

  /// Until the last change is on the screen.
  void show() {
    const auto shown = [this] {
      const viewer::EngineStatus status = session_.engine().status();
      if (session_.busy() || status.edit != edit_) return false;
      return !has_picture(session_.demo()) || (screen_.frame() && screen_.frame()->edit >= picture_edit_);
    };
    do {
      frame();
    } while (!shown());
    screen_.draw({{0, 0}, window_.framebuffer_size()}, window_.framebuffer_size());
    window_.swap();
  }

  Device device_;
  std::vector<std::string> models_;
  ivec2 largest_;
  std::mt19937 random_{1};
  viewer::Window window_{ivec2(320, 180)};
  viewer::Session session_;
  viewer::Screen screen_;
  ivec2 size_{1};
  u64 edit_ = 0;
  u64 picture_edit_ = 0;
};

bool run(const std::vector<std::string>& words) {
  if (words.size() < 2) throw UsageError("usage: bench_soak DEVICE STEPS [MODEL...]");
  std::vector<std::string> models = {"builtin:cornell", "builtin:spheres"};
  models.insert(models.end(), words.begin() + 2, words.end());
  viewer::return_freed_memory_promptly();
  Soak soak(Device::open(words[0]), models);
  const int steps = std::stoi(words[1]) / kReadings;
  const Stopwatch clock;
  std::vector<Reading> readings;
  std::cout << "  steps  seconds  resident MiB  heap MiB  device MiB since the first\n";
  for (int round = 1; round <= kReadings; ++round) {
    for (int i = 0; i < steps; ++i) soak.step();
    const Reading now = readings.emplace_back(soak.read());
    std::cout << formatted("{:7} {:8.1f} {:13.1f} {:9.1f} {:+11.1f}\n", round * steps, clock.ms() / 1000,
                           now.resident, now.heap, now.device - readings.front().device)
              << std::flush;
  }
  // The first rounds load kernels and fill caches.
  const Reading& early = readings[2];
  const Reading& last = readings.back();
  return std::max({last.resident - early.resident, last.heap - early.heap, last.device - early.device}) <
         kSlackMiB;
}

}  // namespace
}  // namespace lucida

int main(int argc, char** argv) {
  lucida::io::assimp::serve_if_import_process(argc, argv);
  try {
    if (lucida::run({argv + 1, argv + argc})) return 0;
    std::cerr << "memory has grown\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  return 1;
}
