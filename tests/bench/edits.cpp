// bench_edits [INSTANCES [REASSIGNED]]: what one edit, its undo step, saving and opening cost in a large
// scene that has many edits already. Times are the processor time of the window's thread.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <thread>

#include <malloc.h>

#include "app/project/project_file.h"
#include "app/scene/material_edits.h"
#include "app/scene/pose_edits.h"
#include "app/viewer/session/session.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "tests/support/files.h"
#include "tests/support/gltf.h"

namespace lucida {
namespace {

constexpr int kEdits = 200;
constexpr ivec2 kSize{16, 16};

/// Triangles on a grid, all children of the root.
std::string grid_model(u32 count) {
  std::string nodes;
  std::string roots;
  for (u32 i = 0; i < count; ++i) {
    nodes += formatted(R"({}{{"name":"tree {}","mesh":{},"translation":[{},0,{}]}})", i == 0 ? "" : ",", i,
                       i == 0 ? 1 : 0, 2 * (i % 316), 2 * (i / 316));
    roots += formatted("{}{}", i == 0 ? "" : ",", i);
  }
  test::Gltf gltf;
  gltf.set("materials", R"([{"name":"bark"},{"name":"leaf"}])");
  gltf.set("meshes", R"([{"primitives":[{"attributes":{"POSITION":0},"material":0}]},
                         {"primitives":[{"attributes":{"POSITION":0},"material":1}]}])");
  return gltf.set("nodes", "[" + nodes + "]").set("scenes", R"([{"nodes":[)" + roots + "]}]").glb();
}

double milliseconds_of(const std::function<void()>& work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
  };
  const double start = now();
  work();
  return now() - start;
}

void report(const char* what, int runs, const std::function<void(int)>& work) {
  std::vector<double> times(runs);
  for (int i = 0; i < runs; ++i) times[i] = milliseconds_of([&] { work(i); });
  std::ranges::sort(times);
  std::printf("%-28s %9.3f ms median, %9.3f ms at most, of %d\n", what, times[runs / 2], times.back(), runs);
}

void run(u32 instances, u32 reassigned) {
  const test::TempFolder folder;
  const auto node = [instances](int i) {
    return Id<scene::Node>{2 + static_cast<u32>(i) * 7919 % (instances - 1)};
  };
  project::Document document{.source = folder.write("forest.glb", grid_model(instances))};
  document.params.set(&render::Settings::Render::spp, 1);
  project::ModelLibrary library;
  report("read the model", 1, [&](int) { rebuild_document(document, library); });
  scene::NodeList chosen;
  for (u32 i = 0; i < reassigned; ++i) chosen.push_back({2 + i * ((instances - 1) / reassigned)});
  assign_material(document.scene, chosen, material_of(document.scene.nodes[{1}]));
  const std::filesystem::path project = folder.path() / "forest.lucida";
  report("save the project", 5, [&](int) { save_project(project, document); });
  report("open it, but for the model", 5, [&](int) {
    project::Document opened = project::load_project(project).document;
    rebuild_document(opened, library);
  });

  project::History history(document);
  const std::size_t before = mallinfo2().uordblks;
  for (int i = 0; i < kEdits; ++i) {
    set_hidden(document.scene, scene::NodeList{node(i)}, true);
    history.record(document);
  }
  std::printf("%-28s %9zu bytes\n", "an undo step", (mallinfo2().uordblks - before) / kEdits);

  viewer::Session session(project::load_project(project).document, {project}, "cpu", [] {});
  do {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    session.update(kSize);
  } while (session.busy());
  if (!session.loaded()) throw Error(session.problem());
  const auto frame = [&session] {
    session.update(kSize);
    session.triangles();
    session.unsaved();
  };
  const auto time_edit = [&](const char* what, const std::function<void(int)>& edit) {
    report(what, kEdits, [&](int i) {
      edit(i);
      frame();
    });
  };
  scene::Scene& scene = session.scene();
  time_edit("a frame with no edit", [](int) {});
  time_edit("assign a material", [&](int i) { set_own_material(scene, node(i), true); });
  time_edit("change a shared material",
            [&](int i) { set_material_changes(scene, {0}, {{"roughness", 0.001 * i}}); });
  time_edit("move", [&](int i) { set_pose(scene, session.posed(), node(i), {{0, 1, 0}, {0, 30, 0}}); });
  time_edit("hide", [&](int i) { set_hidden(scene, scene::NodeList{node(i)}, true); });
  time_edit("undo", [&](int) { session.undo(); });
  time_edit("duplicate", [&](int i) { duplicate_nodes(scene, session.posed(), scene::NodeList{node(i)}); });
  time_edit("delete", [&](int i) { delete_nodes(scene, session.posed(), scene::NodeList{node(i)}); });
}

}  // namespace
}  // namespace lucida

int main(int argc, char** argv) try {
  const auto number = [&](int index, lucida::u32 otherwise) {
    return index < argc ? static_cast<lucida::u32>(std::stoul(argv[index])) : otherwise;
  };
  const lucida::u32 instances = std::max(number(1, 100'000), 1000U);
  lucida::run(instances, std::min(number(2, instances / 10), instances - 1));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
