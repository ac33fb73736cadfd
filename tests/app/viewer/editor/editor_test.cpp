// The editor under ImGui without a window: pointer events in, edits and parameters out.
#include "app/viewer/editor/editor.h"

#include <gtest/gtest.h>

#include "app/project/document.h"
#include "app/project/lights.h"
#include "app/render/scene_defaults.h"
#include "app/viewer/editor/geometry/projection.h"
#include "kernels/core/format.h"
#include "tests/support/shapes.h"

namespace lucida {
namespace {

constexpr ImVec2 kPicture{600, 400};

/// Squares of side 2, at these places.
std::shared_ptr<Scene> squares(const std::vector<std::pair<std::string, vec3>>& places) {
  auto scene = std::make_shared<Scene>();
  scene->meshes = {test::quad(vec3(0), {1, 0, 0}, {0, 1, 0})};
  scene->materials = {{}};
  scene->material_names = {"grey"};
  for (const auto& [name, place] : places) {
    scene->instances.push_back({name});
    scene->instances.back().transform[3] = vec4(place, 1);
  }
  return scene;
}

class EditorInput : public testing::Test {
 protected:
  EditorInput() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {kPicture.x + 400, kPicture.y};
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
    document.params.set(&Settings::Camera::eye, vec3(0, 0, 12));
    frame();
  }
  ~EditorInput() override { ImGui::DestroyContext(); }

  /// The picture is at the left, and the panel at its right. Returns how many vertices were drawn.
  int frame() {
    ImGui::NewFrame();
    editor.begin_frame(scene, document.edits, document.params);
    ImGui::SetNextWindowPos({kPicture.x, 0});
    ImGui::SetNextWindowSize({400, kPicture.y});
    ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    editor.draw_outliner(200);
    editor.draw_selection();
    editor.draw_camera();
    editor.draw_ground();
    editor.draw_choices();
    ImGui::End();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(kPicture);
    ImGui::Begin("picture", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    editor.draw_overlay({0, 0}, kPicture);
    ImGui::End();
    ImGui::Render();
    return ImGui::GetDrawData()->TotalVtxCount;
  }

  void point(vec2 at) {
    ImGui::GetIO().AddMousePosEvent(at.x, at.y);
    frame();
  }
  void button(bool down) {
    ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, down);
    frame();
  }
  void drag(vec2 from, vec2 to) {
    point(from);
    button(true);
    point(to);
    button(false);
  }
  void click(vec2 at) { drag(at, at); }

  vec2 pixel(vec3 place) const {
    return edit::Projection(camera_from(document.params), {kPicture.x, kPicture.y}).project(place).value();
  }

  std::string selected_name() {
    editor.toggle_hidden();
    std::string name = document.edits.objects.empty() ? "" : document.edits.objects.back().object.name;
    editor.toggle_hidden();
    return name;
  }

  std::shared_ptr<Scene> scene = squares({{"near", {-2, 0, 2}}, {"far", {3, 0, -4}}});
  Document document;
  Editor editor;
};

TEST_F(EditorInput, AClickSelectsButADragIsTheCameras) {
  drag(pixel({3, 0, -4}), pixel({3, 0.5F, -4}));
  EXPECT_FALSE(editor.has_selection());
  click(pixel({3, 0, -4}));
  EXPECT_EQ(selected_name(), "far");
  scene = squares({{"new", {0, 5, 0}}, {"far", {3, 0, -4}}, {"near", {-2, 0, 2}}});
  frame();
  EXPECT_EQ(selected_name(), "far");
  click(pixel({0, -3, 0}));
  EXPECT_FALSE(editor.has_selection());
}

TEST_F(EditorInput, ARingTurnsTheObjectAsFarAsThePointerGoes) {
  click(pixel({-2, 0, 2}));
  editor.set_tool(Editor::Tool::kRotate);
  const float radius = 0.88F * 6 * ImGui::GetFontSize();
  const vec2 centre = pixel({-2, 0, 2});
  drag(centre + radius * normalize(vec2(1, -1)), centre + vec2(-90, -90));
  EXPECT_LT(distance(document.edits.objects.at(0).pose.rotate, vec3(0, 0, 90)), 1.5F);
}

TEST_F(EditorInput, AClickFocusesOnThePlaneOfWhatIsThere) {
  editor.set_tool(Editor::Tool::kFocus);
  click(pixel({0, -3, 0}));
  EXPECT_EQ(document.params[&Settings::Camera::aperture], 0);
  click(pixel({3.5F, 0.5F, -4}));
  EXPECT_NEAR(document.params[&Settings::Camera::focus_distance], 16, 1e-5);
  EXPECT_FALSE(editor.has_selection());
  // The lens spreads a point at depth 10 over its own width times 6 / 16.
  const float blur = 2 * static_cast<float>(document.params[&Settings::Camera::aperture]) * 6 / 16;
  EXPECT_GT(distance(pixel({0, 0, 2}), pixel({blur, 0, 2})), 5);

  document.params.set(&Settings::Camera::aperture, 0.01);
  editor.set_tool(Editor::Tool::kFocus);
  click(pixel({-2, 0, 2}));
  EXPECT_NEAR(document.params[&Settings::Camera::focus_distance], 10, 1e-5);
  EXPECT_EQ(document.params[&Settings::Camera::aperture], 0.01);
}

TEST_F(EditorInput, ASpotIsAimedByItsRingAndMovedByItsIcon) {
  document.edits.added_lights = {{"key", {.kind = Light::Kind::kSpot, .position = {0, 3, 0}}}};
  const auto light = [this] { return document.edits.added_lights.at(0).light; };
  click(pixel({0, 3, 0}));
  drag(pixel({0, 0, 0}), pixel({3, 0, -4}));
  EXPECT_LT(distance(direction_of(light()), normalize(vec3(3, -3, -4))), 0.01F);
  drag(pixel({0, 3, 0}), pixel({-2, 2, 0}));
  EXPECT_LT(distance(light().position, vec3(-2, 2, 0)), 0.05F);

  // As undo does.
  document.edits = {};
  frame();
  EXPECT_FALSE(editor.has_selection());
}

TEST_F(EditorInput, AHundredThousandObjectsCostNoMoreToListThanAHundred) {
  const auto vertices_for = [this](int count) {
    std::vector<std::pair<std::string, vec3>> places;
    places.reserve(count);
    for (int i = 0; i < count; ++i) places.emplace_back(formatted("Tree ##{} %s%n", i), vec3(0, 0, -i));
    scene = squares(places);
    frame();
    return frame();
  };
  const int few = vertices_for(100);
  EXPECT_LT(vertices_for(100000), 1.1 * few);

  click({kPicture.x + 100, 16});
  ImGui::GetIO().AddInputCharactersUTF8("tree ##98765 %");
  frame();
  click({kPicture.x + 100, 40});
  EXPECT_EQ(selected_name(), "Tree ##98765 %s%n");
}

}  // namespace
}  // namespace lucida
