#include "app/lab/demos/light2d_file.h"

#include <gtest/gtest.h>

#include "app/lab/demos/demo_settings.h"
#include "app/lab/demos/light2d_presets.h"
#include "kernels/core/error.h"
#include "tests/support/files.h"

namespace lucida::lab::light2d {
namespace {

template <class Action>
void expect_message(const Action& action, std::string_view part) {
  try {
    action();
    ADD_FAILURE() << "expected an error with: " << part;
  } catch (const Error& error) {
    EXPECT_NE(std::string_view(error.what()).find(part), std::string_view::npos) << error.what();
  }
}

TEST(Light2dFile, EveryPresetSurvivesSavingAndLoading) {
  const test::TempFolder folder;
  const std::filesystem::path path = folder.path() / "my scène {0}.json";
  ASSERT_GE(presets().size(), 5U);
  for (const Preset& preset : presets()) {
    save_scene(preset.scene, path);
    EXPECT_TRUE(load_scene(path) == preset.scene) << preset.name;
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Light2dFile, ReadsAFileAsAUserTypesIt) {
  const Scene scene = from_json(
      "\xEF\xBB\xBF{\"light2d\": 1,\r\n\r\n // a lamp\r\n \"shapes\": [{\"form\": \"Box\", \"size\": 0.5,\r\n"
      "\"material\": \"EMITTER\", \"position\": [1, -2e-1], \"sides\": 4.0}]}\r\n",
      "typed");
  const Shape expected{.form = Form::kBox,
                       .position = {1, -0.2F},
                       .size = vec2(0.5F),
                       .sides = 4,
                       .material = {.kind = Kind::kEmitter}};
  EXPECT_TRUE(scene == Scene{.shapes = {expected}});
}

TEST(Light2dFile, ABadSceneGetsAMessageThatNamesTheCause) {
  const auto with_shapes = [](const std::string& shapes) {
    return R"({"light2d": 1, "shapes": [)" + shapes + "]}";
  };
  std::string nine_parts = "{}";
  for (int i = 0; i < kMostParts; ++i) nine_parts += R"(, {"join": "union"})";
  const std::pair<std::string, const char*> cases[] = {
      {"", "bad.json: not JSON"},
      {"[1]", "expected an object"},
      {std::string(100'000, '['), "nested too deeply"},
      {"{}", "no \"light2d\" version"},
      {R"({"light2d": 2})", "version 2"},
      {R"({"light2d": 1, "shapes": 3})", "takes a list"},
      {with_shapes(R"({}, {"colour": 1})"), "shape 2: unknown field \"colour\""},
      {with_shapes(R"({"form": "star"})"), "one of circle, box, polygon, capsule"},
      {with_shapes(R"({"size": [0, 1]})"), "\"size\" takes numbers from 0.001 to 100"},
      {with_shapes(R"({"position": [1]})"), "takes 2 numbers"},
      {with_shapes(R"({"ior": "1.5"})"), "\"ior\" takes numbers"},
      {with_shapes(R"({"sides": 4.5})"), "whole number"},
      {with_shapes(R"({"join": "union"})"), "nothing to be joined to"},
      {with_shapes(nine_parts), "at most 8"}};
  for (const auto& bad : cases) expect_message([&] { from_json(bad.first, "bad.json"); }, bad.second);
}

TEST(Light2dFile, FilesThatCannotBeReadOrWrittenAreNamed) {
  const test::TempFolder folder;
  expect_message([&] { load_scene(folder.path() / "none.json"); }, "none.json");
  expect_message([&] { load_scene(folder.path()); }, folder.path().string());
  expect_message([&] { save_scene({}, folder.path() / "no" / "a.json"); }, "a.json");
}

TEST(Light2dFile, EditedTextRanksAboveTheFileAndTheFileAboveThePreset) {
  const test::TempFolder folder;
  Params params;
  params.set(&lab::Light2dSettings::preset, presets()[1].name);
  EXPECT_TRUE(scene_of(params) == presets()[1].scene);
  params.set(&lab::Light2dSettings::file, folder.write("a.json", to_json(presets()[2].scene)).string());
  EXPECT_TRUE(scene_of(params) == presets()[2].scene);
  params.set(&lab::Light2dSettings::scene, to_json({}));
  EXPECT_TRUE(scene_of(params) == Scene{});
}

}  // namespace
}  // namespace lucida::lab::light2d
