// Projects as files, as users save, move and type them, and as command lines.
#include "app/project/project_file.h"

#include <cstdio>

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "app/base/file_bytes.h"
#include "app/io/image/image_io.h"
#include "app/project/command_line.h"
#include "app/project/file_kinds.h"
#include "app/project/portable.h"
#include "app/render/renderer.h"
#include "app/render/scene_defaults.h"
#include "kernels/exec/buffer.h"
#include "tests/app/project/random_edits.h"
#include "tests/support/files.h"
#include "tests/support/gltf.h"

namespace lucida::project {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string contents(const fs::path& path) { return std::string(as_text(read_file(path))); }

std::string refusal(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const UsageError&) {
    return "a bad file is no usage error";
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

std::string refusal_of(int version, const std::string& members) {
  return refusal(
      [&] { parse_project("{\"lucida\": " + std::to_string(version) + ", " + members + "}", ""); });
}

/// As it is, without asking the scene for its defaults.
std::vector<vec4> picture_of(const Document& document) {
  const Device device = Device::open("cpu");
  render::Renderer renderer(device);
  renderer.sync(document.scene, render::time_from(document.params));
  renderer.configure(document.params, {32, 16});
  while (renderer.advance(100, 1).samples < 1) continue;
  return download(device, renderer.picture().pixels);
}

/// What a real shell makes of the command's words.
std::vector<std::string> words_of(const std::string& command) {
  const std::string script = "lucida() { printf '%s\\0' \"$@\"; }; " + command;
  std::FILE* shell = popen(script.c_str(), "r");
  std::vector<std::string> words(1);
  for (int c = std::fgetc(shell); c != EOF; c = std::fgetc(shell)) {
    c == 0 ? void(words.emplace_back()) : words.back().push_back(static_cast<char>(c));
  }
  EXPECT_EQ(pclose(shell), 0) << command;
  words.pop_back();
  return words;
}

class Project : public testing::Test {
 protected:
  std::string model(const fs::path& name) const {
    return folder_.write(name, contents(test::fixture("room.gltf")));
  }
  fs::path path(const fs::path& name) const { return folder_.path() / name; }

  test::TempFolder folder_;
};

TEST_F(Project, SavedAndReopenedItGivesTheSamePicture) {
  for (const u32 seed : {1, 2, 3}) {
    test::Random random(seed);
    Document shown = test::loaded({.source = model("room.gltf")});
    // As in the viewer: its own default, and a view that frames the model in a window of some shape.
    shown.params.set(&render::Settings::Render::denoise, render::Denoise::kFast, Params::kDefault);
    apply_document_defaults(shown, random.between(0.5F, 1));
    const std::vector<vec4> unedited = picture_of(shown);
    for (int i = 0; i < 40; ++i) test::edit_at_random(random, shown.scene);
    save_project(path("a.lucida"), portable_document(shown));

    Document reopened = test::loaded(open_document(path("a.lucida")).document);
    apply_document_defaults(reopened, 2);
    EXPECT_TRUE(picture_of(reopened) == picture_of(shown));
    EXPECT_FALSE(picture_of(reopened) == unedited);
  }
}

TEST(FileKinds, AnExrIsAnEnvironmentUnlessItHoldsADocument) {
  const test::TempFolder folder;
  const fs::path sky = folder.path() / "sky.EXR";
  const fs::path capture = folder.path() / "capture.exr";
  io::write_image(sky, ImageF({4, 2}, vec4(1)));
  io::write_image(capture, ImageF({4, 2}, vec4(1)), project_text({}, folder.path()));
  EXPECT_TRUE(is_environment_file(sky));
  EXPECT_FALSE(is_capture_file(sky));
  EXPECT_FALSE(is_environment_file(capture));
  EXPECT_TRUE(is_capture_file(capture));
  EXPECT_TRUE(is_environment_file("unread.HDR"));
  EXPECT_FALSE(is_environment_file("unread.obj"));
}

TEST_F(Project, AFileCameraIsFollowedUntilTheUserLeavesIt) {
  test::Gltf plan;
  plan.set("cameras", R"([{"type":"orthographic","orthographic":{"xmag":2,"ymag":2,"znear":0,"zfar":9}}])");
  plan.set("nodes", R"([{"mesh":0},{"camera":0,"translation":[0,0,5]},{"camera":0,"translation":[0,0,7]}])");
  plan.set("scenes", R"([{"nodes":[0,1,2]}])");
  Document document = test::loaded({.source = folder_.write("plan.glb", plan.glb())});
  scene::Scene& scene = document.scene;
  document.params.set(&render::Settings::Scene::camera, 1);
  apply_document_defaults(document, 1);
  const auto reopened = [&] {
    Document again =
        test::loaded(parse_project(project_text(portable_document(document), "/"), "/").document);
    apply_document_defaults(again, 3);
    return again.params;
  };
  const scene::Scene unedited = scene;
  set_pose(scene, scene::PosedScene(scene), {1}, {.move = {0, 0, -2}});
  EXPECT_EQ(reopened().values().size(), 1U);

  scene = unedited;
  delete_nodes(scene, scene::PosedScene(scene), scene::NodeList{{3}});
  EXPECT_THAT(reopened().changed_since(document.params),
              ElementsAre(Param(&render::Settings::Scene::camera)));

  scene = unedited;
  document.params.set(&render::Settings::Camera::eye, {1, 2, 3});
  EXPECT_THAT(reopened().changed_since(document.params), IsEmpty());
}

TEST_F(Project, EveryParameterComesBackExactly) {
  test::Random random(5);
  Document document{.source = model("room.gltf"), .size = {7680, 4320}};
  for (const Param param : lab::all_params()) {
    const bool as_declared = param->type == ParamType::kInt || param->type == ParamType::kText;
    document.params.set_value(param, as_declared ? param->default_value : test::random_value(random, *param));
  }
  // The first is the float whose shortest digits round to another by way of a double.
  document.params.set(&render::Settings::Camera::up,
                      {7.038531e-26F, std::numeric_limits<float>::denorm_min(), 0.1F});
  document.params.set(&render::Settings::Scene::variant, "caf\xe9 \"\\\n");
  document.params.set(&render::Settings::Scene::animation, "光");

  const std::string text = project_text(document, folder_.path());
  const OpenedDocument opened = parse_project(text, folder_.path());
  EXPECT_THAT(opened.warnings, IsEmpty());
  EXPECT_TRUE(opened.document.params == document.params);
  EXPECT_EQ(opened.document.size, document.size);
  EXPECT_THAT(text, AllOf(HasSubstr(" 0.1]"), HasSubstr("光")));
}

TEST_F(Project, ItMovesWithItsFilesWhateverTheyAreCalled) {
  for (const std::string name :
       {"a b", "部屋 ♻", "caf\xe9", "50%20 #1", "back\\slash", "builtin:x", "sky", "1,1,1"}) {
    Document document{.source = model(fs::path("old") / name / (name + ".GLTF"))};
    document.params.set(&render::Settings::Env::source,
                        folder_.write(fs::path("old/shots") / name, "light").string());
    add_source(document, model(fs::path("old") / (name + ".gltf")));
    save_project(path("old/shots") / (name + ".LUCIDA"), document);
    fs::rename(path("old"), path("new"));

    const OpenedDocument opened = open_document(path("new/shots") / (name + ".LUCIDA"));
    EXPECT_THAT(opened.warnings, IsEmpty());
    EXPECT_EQ(opened.document.source, path("new") / name / (name + ".GLTF"));
    EXPECT_EQ(opened.document.params[&render::Settings::Env::source], path("new/shots") / name);
    EXPECT_EQ(needed_models(opened.document).at(1).first, path("new") / (name + ".gltf"));
    fs::remove_all(path("new"));
  }
}

TEST_F(Project, PathsStartFromWhereTheFileReallyIs) {
  const Document document{.source = model("models/room.gltf")};
  fs::create_directories(path("deep/er"));
  fs::create_directory_symlink(path("deep/er"), path("shortcut"));
  save_project(path("shortcut/a.lucida"), document);
  fs::create_symlink(path("deep/er/a.lucida"), path("link.lucida"));
  for (const char* name : {"shortcut/a.lucida", "deep/er/a.lucida", "link.lucida"}) {
    EXPECT_EQ(load_project(path(name)).document.source, document.source);
  }
}

TEST_F(Project, TextFromAnotherEditorReadsTheSame) {
  model("room.gltf");
  const std::string clean = contents(test::fixture("version1.lucida"));
  std::string typed = "\xef\xbb\xbf\r\n";
  for (const char c : clean) typed += c == '\n' ? "\r\n\r\n" : std::string(1, c);
  typed.replace(typed.find("shadows"), 7, "Shadows");
  typed.replace(typed.find(": 64"), 4, ": 64.0");
  EXPECT_EQ(project_text(load_project(folder_.write("b.lucida", typed)).document, "/"),
            project_text(load_project(folder_.write("a.lucida", clean)).document, "/"));

  const std::string wanted = model("Models/Room.gltf");
  const OpenedDocument opened =
      load_project(folder_.write("c.lucida", R"({"lucida": 1, "source": "models\\room.gltf"})"));
  EXPECT_EQ(opened.document.source, wanted);
  EXPECT_THAT(opened.warnings, ElementsAre(HasSubstr("Room.gltf\" is used")));
}

TEST_F(Project, UnknownKeysAreReportedAtAnyDepth) {
  const OpenedDocument opened = parse_project(R"({"lucida": 1, "a": 1, "params": {"render.b": 1},
      "objects": [{"name": "x", "c": [], "parts": [{"d": 1, "own": {"e": 1}, "material": {"name": "m", "f": 1}}]}],
      "materials": [{"name": "m", "g": {}}], "lights": [{"name": "l", "h": 1}], "added_lights": [{"i\n": null}]})",
                                              "");
  EXPECT_THAT(opened.warnings,
              testing::UnorderedElementsAre(
                  HasSubstr("\"a\" is ignored, and saving will leave it out"),
                  HasSubstr("\"render.b\" in params"), HasSubstr("\"c\" in objects[0] "),
                  HasSubstr("\"d\" in objects[0].parts[0] "), HasSubstr("\"e\" in objects[0].parts[0].own"),
                  HasSubstr("\"f\" in objects[0].parts[0].material"), HasSubstr("\"g\" in materials[0]"),
                  HasSubstr("\"h\" in lights[0]"), HasSubstr("\"i\\n\" in added_lights[0]")));
  EXPECT_THAT(parse_project(R"({"lucida": 2, "objects": [], "models": [{"source": "x", "a": 1}],
      "added": [{"b": 1, "copy": {"path": "x", "c": 1}, "light": {"d": 1}}], "nodes": [{"path": "x", "joints": []}]})",
                            "")
                  .warnings,
              testing::UnorderedElementsAre(
                  HasSubstr("\"objects\" is"), HasSubstr("\"a\" in models[0]"),
                  HasSubstr("\"b\" in added[0] "), HasSubstr("\"c\" in added[0].copy"),
                  HasSubstr("\"d\" in added[0].light"), HasSubstr("\"joints\" in nodes[0]")));
}

TEST_F(Project, BadValuesNameTheirKey) {
  for (const auto& [members, message] : std::vector<std::pair<const char*, const char*>>{
           {R"("params": {"render.spp": 1.5})", "params.render.spp takes a whole number from 1"},
           {R"("params": {"render.seed": 18446744073709551615})", "params.render.seed takes"},
           {R"("params": {"camera.eye": [1, 2]})", "params.camera.eye takes"},
           {R"("params": {"camera.eye": [1, 2, 1e300]})", "params.camera.eye takes"},
           {R"("params": {"view.exposure": 18446744073709551615})", "params.view.exposure takes"},
           {R"("params": {"view.tone_map": "x"})", "takes one of neutral"},
           {R"("params": [])", "params takes an object"},
           {R"("source": null)", "source takes text"},
           {R"("demo": "x")", "demo takes one of pathtracer"},
           {R"("size": [0, 5])", "size: "},
           {R"("objects": {})", "objects takes a list"},
           {R"("objects": [{}])", "objects[0].name is missing"},
           {R"("objects": [{"name": "a", "scale": [1, 0, 1]}])", "objects[0].scale takes"},
           {R"("objects": [{"name": "a", "occurrence": -1}])", "objects[0].occurrence takes"},
           {R"("objects": [{"name": "a", "parts": [{}, {}]}])", "objects[0].parts[1] is a second edit"},
           {R"("materials": [{"name": "a", "roughness": "high"}])",
            "materials[0].roughness takes a number from 0 to 1, not \"high\""},
           {R"("added_lights": [{}, {"kind": "neon"}])", "added_lights[1].kind takes one of point"},
           {R"("size": [1, 1], "size": [2, 2])", "\"size\" is given twice"},
           {"\n\"size\": ", "line 2"},
           {R"("size": [1e999, 1])", "not valid JSON"},
           {R"("source": "scheme://host/a.glb")", "is not a local file"},
           {R"("source": "a.glb\u0000b")", "is not a local file"}}) {
    EXPECT_THAT(refusal_of(1, members), HasSubstr(message));
  }
  for (const auto& [members, message] : std::vector<std::pair<const char*, const char*>>{
           {R"("models": [{}])", "models[0].source is missing"},
           {R"("models": [{"source": "a.glb", "up": "w"}])", "models[0].up takes one of x"},
           {R"("models": [{"source": "a.glb", "name": "a/b"}])", "models[0].name takes"},
           {R"("models": [{"source": "a.glb"}, {"source": ""}])", "models[1].source takes"},
           {R"("models": [{"source": "a.glb"}, {"source": "scheme://host/a.glb"}])", "is not a local file"},
           {R"("nodes": [{"name": "a"}])", "nodes[0].path is missing"},
           {R"("nodes": [{"path": "a", "parent": 3}])", "nodes[0].parent takes the id of an added node"},
           {R"("nodes": [{"path": "a", "parent_inverse": [1]}])", "nodes[0].parent_inverse takes"},
           {R"("nodes": [{"path": "a", "own": {"ior": 0}}])", "nodes[0].own.ior takes"},
           {R"("added": [{"id": 1}, {"id": 1}])", "added[1].id takes a number that no other"},
           {R"("added": [{"joints": [2]}])", "added[0].joints[0] takes the id"}}) {
    EXPECT_THAT(refusal_of(2, members), HasSubstr(message));
  }
}

TEST_F(Project, WhatIsNoProjectOfThisVersionIsRefused) {
  const auto refusal_of_file = [this](const std::string& text) {
    return refusal([&] { open_document(folder_.write("a.lucida", text)); });
  };
  EXPECT_THAT(refusal_of_file(R"({"lucida": 3, "source": {}})"),
              AllOf(HasSubstr("a.lucida: "), HasSubstr("newer Lucida")));
  EXPECT_THAT(refusal_of_file(R"({"asset": {}})"), HasSubstr("not a Lucida project"));
  EXPECT_THAT(refusal_of_file(""), HasSubstr("not valid JSON"));
  EXPECT_THAT(refusal_of_file(std::string("\xff\xfe{\0", 4)), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal_of_file(std::string(1 << 20, '[')), HasSubstr("nested"));
  fs::resize_file(path("a.lucida"), std::uintmax_t{1} << 34U);
  EXPECT_THAT(refusal([&] { open_document(path("a.lucida")); }), HasSubstr("at most 64 MB"));

  ASSERT_EQ(mkfifo(path("pipe.hdr").c_str(), 0600), 0);
  EXPECT_THAT(refusal_of_file(R"({"lucida": 1, "source": "pipe.hdr"})"), HasSubstr("not a regular file"));
  EXPECT_THAT(refusal_of_file(R"({"lucida": 1, "params": {"env.source": "pipe.hdr"}})"),
              HasSubstr("not a regular file"));
  EXPECT_THAT(refusal_of_file(R"({"lucida": 1, "source": "gone.glb"})"),
              HasSubstr("gone.glb\" was not found"));
  EXPECT_THAT(
      refusal_of_file(R"({"lucida": 2, "models": [{"source": "builtin:cornell"}, {"source": "gone.glb"}]})"),
      AllOf(HasSubstr("its added model"), HasSubstr("gone.glb\" was not found")));
}

TEST_F(Project, DamagedTextIsReadOrRefused) {
  constexpr std::string_view kDamage = "{}[]\",:-9e. \xff";
  test::Random random(8);
  ModelLibrary library;
  for (const char* name : {"version1.lucida", "version2.lucida"}) {
    const std::string whole = contents(test::fixture(name));
    int accepted = 0;
    for (int i = 0; i < 300; ++i) {
      std::string text = whole;
      text[test::below(random, text.size())] = kDamage[test::below(random, kDamage.size())];
      const std::string outcome = refusal([&] {
        Document document = parse_project(text, test::fixture("")).document;
        rebuild_document(document, library);
        project_text(document, "");
      });
      accepted += outcome == "accepted" ? 1 : 0;
      EXPECT_THAT(outcome, AllOf(Not(HasSubstr("\n")), Not(HasSubstr("usage"))));
    }
    EXPECT_THAT(accepted, AllOf(testing::Gt(10), testing::Lt(290)));
  }
}

TEST_F(Project, VersionTwoOpens) {
  const auto [unread, warnings] = open_document(test::fixture("version2.lucida"));
  const Document document = test::loaded(unread);
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(scene_warnings(document), IsEmpty());
  const scene::PosedScene posed(document.scene);
  // The second room's chair reaches from the origin to (2, 1, 0), and its Z is up.
  EXPECT_EQ(posed.bounds(test::node_named(document.scene, "chair", 1)).lo, vec3(10, 0, -1));
  EXPECT_EQ(posed.bounds(test::node_named(document.scene, "screens")).lo, vec3(-2, 3, -1));
  EXPECT_EQ(posed.triangles(), 12U);
}

TEST_F(Project, ACapturedPictureBringsItsSceneBack) {
  Document document = test::loaded({.source = model("room.gltf")});
  add_light(document.scene, scene::PosedScene(document.scene), {});
  io::write_image(path("shot.PNG"), Image8({2, 2}), project_text(document, folder_.path()));
  test::expect_same_scene(test::loaded(open_document(path("shot.PNG")).document).scene, document.scene);
  io::write_image(path("photo.png"), Image8({2, 2}));
  EXPECT_THAT(refusal([&] { open_document(path("photo.png")); }), HasSubstr("holds no scene"));
  EXPECT_EQ(open_document("builtin:cornell").document.source, "builtin:cornell");
}

TEST_F(Project, TheCommandLineReachesTheProgramWordForWord) {
  const std::string awkward = "it's \"a\" $HOME `b` \\ * ? [c] ~ ; & | < > ( ) ! # {d,e}\t\n部屋\xe9";
  Document document{.source = path(awkward + ".glb"), .size = {3840, 2160}};
  document.params.set(&render::Settings::Camera::eye, {-0.1, 2, 3});
  document.params.set(&render::Settings::Scene::variant, awkward);
  document.params.set(&render::Settings::Env::source, std::string());
  document.params.set(&render::Settings::Render::spp, 7);
  const CommandLine command = command_line(document);
  EXPECT_THAT(command.caveat, IsEmpty());
  EXPECT_THAT(words_of(command.text),
              ElementsAre("render", document.source, "-o", "render.png", "--size", "3840x2160", "--spp", "7",
                          "--eye=-0.1,2,3", "--set", "env.source=", "--set", "scene.variant=" + awkward));
  EXPECT_THAT(words_of("lucida " + shell_quoted("")), ElementsAre(""));
}

TEST_F(Project, TheCommandLineOwnsUpToEditsThatItCannotCarry) {
  Document document{.source = "builtin:cornell"};
  set_source_up(document, scene::Axis::kZ);
  add_source(document, model("a room.gltf"));
  load_document(document);
  EXPECT_THAT(command_line(document).caveat, IsEmpty());
  EXPECT_THAT(words_of(command_line(document, path("a.lucida")).text),
              ElementsAre("render", "builtin:cornell", "--up", "z", "--add", path("a room.gltf"), "-o",
                          "render.png"));

  add_light(document.scene, scene::PosedScene(document.scene), {});
  EXPECT_THAT(command_line(document).caveat, HasSubstr("only a project can carry"));
  const CommandLine saved = command_line(document, path("my shot.lucida"));
  EXPECT_THAT(saved.caveat, IsEmpty());
  EXPECT_THAT(words_of(saved.text), ElementsAre("render", path("my shot.lucida"), "-o", "render.png"));
  document.demo = "light2d";
  EXPECT_EQ(command_line(document).text, "lucida render --demo light2d -o render.png");
}

}  // namespace
}  // namespace lucida::project
