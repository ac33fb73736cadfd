// Opening, saving, closing and crashing, in a real window.
#include <csignal>

#include <gmock/gmock.h>

#include "app/base/file_bytes.h"
#include "app/io/image/image_io.h"
#include "tests/app/viewer/session/rising_triangle.h"
#include "tests/app/viewer/window/viewer_window.h"
#include "tests/support/read_image.h"
#include "tests/support/zip.h"

namespace lucida::viewer {
namespace {

namespace fs = std::filesystem;
using namespace test;
using testing::HasSubstr;

constexpr std::string_view kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
constexpr ivec2 kRoomy{640, 400};

class ViewerFiles : public ViewerWindow {
 protected:
  /// The history begins then, and Add model starts to work.
  void await_model() const {
    ASSERT_NO_FATAL_FAILURE(open_dialog("ctrl+i"));
    xdotool({"key", "Escape"});
    ASSERT_TRUE(shows_a_dialog(false));
  }
  /// A click on the dark look.
  void edit() const { click({116, 136}); }
  std::ptrdiff_t unsaved_copies() const {
    std::error_code missing;
    return std::ranges::count_if(
        fs::directory_iterator(folder() / "state/lucida/unsaved", missing),
        [](const fs::directory_entry& entry) { return entry.path().extension() == ".lucida"; });
  }
};

TEST_F(ViewerFiles, OpensWhatIsTypedOrDroppedAndKeepsItWhenTheNextIsBroken) {
  desktop->folder().write("my 100%s ##model.obj", kTriangle);
  const fs::path foreign =
      desktop->folder().write("папка/模型 α.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n");
  ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell"}));
  xdotool({"key", "h"});
  open(" 'my 100%s ##model.obj' ");
  ASSERT_TRUE(shows(rendered("my 100%s ##model.obj")));
  drop_to_open(foreign);
  ASSERT_TRUE(shows(rendered(foreign)));
  drop_to_open(desktop->folder().write("broken.gltf", "{"));
  ASSERT_TRUE(shows_an_error());
  const nlohmann::json report = quit();
  EXPECT_THAT(report["error"].get<std::string>(), HasSubstr("broken.gltf"));
  EXPECT_EQ(report["scene"], foreign.string());
  EXPECT_THAT(std::string(as_text(read_file(folder() / "state/lucida/recent"))),
              testing::StartsWith(foreign.string()));
}

TEST_F(ViewerFiles, AModelDroppedOnTheUntouchedShowcaseOpensWithoutAQuestion) {
  ASSERT_NO_FATAL_FAILURE(start({}));
  ASSERT_NO_FATAL_FAILURE(await_model());
  drop({desktop->folder().write("first.obj", kTriangle)});
  EXPECT_TRUE(titled("first.obj"));
  quit();
}

TEST_F(ViewerFiles, ADroppedArchiveShowsItsModelAndFollowsChanges) {
  const auto pack = [this](const std::string& colour) {
    return desktop->folder().write("Kit (1).ZIP",
                                   zip({{"kit/a.obj", "mtllib a.mtl\nusemtl m\n" + std::string(kTriangle)},
                                        {"kit/a.mtl", "newmtl m\nKd " + colour}}));
  };
  const fs::path archive = pack("1 0 0");
  ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell"}));
  xdotool({"key", "h"});
  ASSERT_TRUE(shows(rendered("builtin:cornell")));
  drop_to_open(archive);
  ASSERT_TRUE(shows(rendered(archive)));
  pack("0 0 1");
  EXPECT_TRUE(shows(rendered(archive)));
  EXPECT_EQ(quit()["scene"], archive.string());
}

TEST_F(ViewerFiles, TheModelAfterACaptureStartsFromTheCommandLineAlone) {
  const Image8 captured = rendered("builtin:cornell", {"--exposure", "2"});
  ASSERT_NO_FATAL_FAILURE(start({"expected.png"}));
  xdotool({"key", "h"});
  ASSERT_TRUE(shows(captured));
  drop_to_open(desktop->folder().write("next.obj", kTriangle));
  ASSERT_TRUE(titled("next.obj"));
  EXPECT_EQ(quit()["params"],
            nlohmann::json({{"render.spp", "2"}, {"render.denoise", "off"}, {"scene.look", "none"}}));
}

TEST_F(ViewerFiles, AsksBeforeLosingEditsAndSavesWhatTheCommandLineRenders) {
  const fs::path model = desktop->folder().write("модель.obj", kTriangle);
  // With no --look, which would outrank the project's.
  quality = {"--spp", "2", "--denoise", "off"};
  ASSERT_NO_FATAL_FAILURE(start({model.string()}, kRoomy));
  ASSERT_NO_FATAL_FAILURE(await_model());
  edit();
  ASSERT_TRUE(titled("модель.obj*"));
  xdotool({"key", "ctrl+z"});
  ASSERT_TRUE(titled("модель.obj"));
  xdotool({"key", "ctrl+shift+z"});
  ASSERT_TRUE(titled("модель.obj*"));

  drop_to_open(desktop->folder().write("other.obj", kTriangle));
  ASSERT_TRUE(shows_a_dialog());
  keep_screen("ask");
  xdotool({"key", "Escape"});
  ASSERT_TRUE(shows_a_dialog(false));
  open_dialog("ctrl+q");
  xdotool({"key", "Escape"});
  ASSERT_TRUE(shows_a_dialog(false));

  open_dialog("ctrl+s");
  keep_screen("save");
  xdotool({"key", "Return"});
  ASSERT_TRUE(titled("модель.lucida"));
  const Image8 expected = rendered("модель.lucida", {}, kRoomy);
  ASSERT_TRUE(shows_a_dialog(false));
  xdotool({"key", "h"});
  EXPECT_TRUE(shows(expected));
  quit();
  EXPECT_EQ(unsaved_copies(), 0);
}

TEST_F(ViewerFiles, EditsSurviveBeingKilled) {
  ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell"}, kRoomy));
  edit();
  ASSERT_TRUE(eventually([this] { return unsaved_copies() == 1; }));
  viewer->end_with(SIGKILL);
  ASSERT_TRUE(eventually([this] { return xdotool({"search", "--class", "Lucida"}).empty(); }, kGlance));

  ASSERT_NO_FATAL_FAILURE(start({"--demo", "bitmap"}, kRoomy));
  ASSERT_TRUE(shows_a_dialog());
  keep_screen("restore");
  xdotool({"key", "Return"});
  ASSERT_TRUE(titled("builtin:cornell*"));
  EXPECT_EQ(quit()["params"]["scene.look"], "dark");
  EXPECT_EQ(unsaved_copies(), 0);
}

TEST_F(ViewerFiles, RecoveryNamesAndShowsTheEditedSceneThoughADemoWasShowing) {
  ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell"}, kRoomy));
  ASSERT_NO_FATAL_FAILURE(await_model());
  edit();
  ASSERT_TRUE(titled("builtin:cornell*"));
  xdotool({"key", "Next"});
  ASSERT_TRUE(eventually([this] { return title() != "builtin:cornell*"; }, kGlance));
  xdotool({"sleep", "2"});
  ASSERT_TRUE(eventually([this] { return unsaved_copies() == 1; }));
  viewer->end_with(SIGHUP);
  ASSERT_TRUE(eventually([this] { return xdotool({"search", "--class", "Lucida"}).empty(); }, kGlance));
  for (const fs::path& file : fs::directory_iterator(folder() / "state/lucida/unsaved")) {
    if (file.extension() != ".owner") continue;
    EXPECT_THAT(std::string(as_text(read_file(file))), HasSubstr("builtin:cornell"));
  }

  ASSERT_NO_FATAL_FAILURE(start({"--demo", "bitmap"}, kRoomy));
  ASSERT_TRUE(shows_a_dialog());
  keep_screen("restore-scene");
  xdotool({"key", "Return"});
  EXPECT_TRUE(titled("builtin:cornell*"));
}

TEST_F(ViewerFiles, AsksBeforeSavingOverAProjectThatHasChanged) {
  const std::string theirs = R"({"lucida": 1, "source": "builtin:gem"})";
  const fs::path project =
      desktop->folder().write("a.lucida", R"({"lucida": 1, "source": "builtin:cornell"})");
  const auto on_disk = [&project] { return std::string(as_text(read_file(project))); };
  ASSERT_NO_FATAL_FAILURE(start({"a.lucida"}, kRoomy));
  ASSERT_NO_FATAL_FAILURE(await_model());
  edit();
  ASSERT_TRUE(titled("a.lucida*"));
  desktop->folder().write("a.lucida", theirs);
  open_dialog("ctrl+s");
  keep_screen("changed-on-disk");
  xdotool({"key", "Escape"});
  ASSERT_TRUE(shows_a_dialog(false));
  EXPECT_EQ(on_disk(), theirs);

  open_dialog("ctrl+s");
  xdotool({"key", "r"});
  ASSERT_TRUE(titled("a.lucida"));
  EXPECT_THAT(on_disk(), HasSubstr("builtin:cornell"));
  // Its own save is no change.
  ASSERT_TRUE(shows_a_dialog(false));
  xdotool({"key", "ctrl+z"});
  ASSERT_TRUE(titled("a.lucida*"));
  xdotool({"key", "ctrl+s"});
  EXPECT_TRUE(titled("a.lucida"));
}

TEST_F(ViewerFiles, AnExportAsksBeforeReplacingAndReportsAFolderThatIsMissing) {
  const fs::path taken = desktop->folder().write("cornell.png", "an earlier picture");
  ASSERT_NO_FATAL_FAILURE(start({"builtin:cornell"}, kRoomy));
  open_dialog("ctrl+e");
  for (const char* words : {"missing/cornell\t", "32\t", "24"}) type(words);
  xdotool({"key", "Return"});
  ASSERT_TRUE(shows_an_error());
  keep_screen("export-failed");
  xdotool({"key", "Escape"});
  ASSERT_TRUE(shows_a_dialog(false));

  open_dialog("ctrl+e");
  type("cornell");
  xdotool({"key", "Return", "sleep", "1"});
  keep_screen("replace");
  EXPECT_EQ(fs::file_size(taken), 18);
  xdotool({"key", "Return"});
  ASSERT_TRUE(eventually([&] { return fs::file_size(taken) != 18; }));
  EXPECT_EQ(mean_difference(read_image(taken), rendered("builtin:cornell", {}, {32, 24})), 0)
      << io::read_settings(taken).value_or("");
}

TEST_F(ViewerFiles, ExportsAnAnimationFrameByFrame) {
  constexpr ivec2 kAnimationButton{400, 290};
  const std::string model = write_rising_triangle(desktop->folder()).string();
  quality.insert(quality.end(), {"--eye", "0.5,1,4", "--target", "0.5,1,0"});
  ASSERT_NO_FATAL_FAILURE(start({model}, {800, 600}));
  open_dialog("ctrl+e");
  for (const char* words : {"rise_##\t", "32\t", "24"}) type(words);
  click(kAnimationButton);
  keep_screen("animation-export");
  xdotool({"key", "Return"});
  ASSERT_TRUE(eventually([this] { return fs::exists(folder() / "rise_23.png"); }));
  ASSERT_TRUE(shows_a_dialog(false));
  keep_screen("animation-done");
  EXPECT_EQ(quit()["error"], "");
  EXPECT_FALSE(fs::exists(folder() / "rise_24.png"));
  const Image8 halfway = read_image(folder() / "rise_12.png");
  EXPECT_EQ(mean_difference(halfway, rendered(model, {"--set", "scene.time=0.5"}, {32, 24})), 0);
  EXPECT_GT(mean_difference(halfway, read_image(folder() / "rise_00.png")), 1);
}

}  // namespace
}  // namespace lucida::viewer
