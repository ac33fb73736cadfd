// What the viewer remembers between runs: recent files and unsaved edits.

#include <gmock/gmock.h>

#include "app/project/file_kinds.h"
#include "app/project/project_file.h"
#include "app/viewer/session/recent_files.h"
#include "app/viewer/session/recovery.h"
#include "kernels/core/format.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"

namespace lucida::viewer {
namespace {

namespace fs = std::filesystem;

project::Document exposed(double stops) {
  project::Document document{.source = "builtin:cornell"};
  document.params.set(&render::Settings::View::exposure, stops);
  return document;
}

std::ptrdiff_t copies_in(const fs::path& folder) {
  return std::ranges::count_if(fs::directory_iterator(folder),
                               [](const auto& entry) { return project::is_project(entry.path()); });
}

TEST(RecentFiles, TwoViewersShareOneListWithoutRepeats) {
  const test::TempFolder folder;
  const fs::path list = folder.path() / "state/recent";
  RecentFiles one(list);
  RecentFiles other(list);
  one.add("/a/two\nlines.obj");
  other.add("/b/模型.glb");
  one.add("/a/../a/two\nlines.obj");
  EXPECT_THAT(RecentFiles(list).paths(), testing::ElementsAre("/a/two\nlines.obj", "/b/模型.glb"));
  for (int i = 0; i < 30; ++i) one.add(formatted("/{}.obj", i));
  EXPECT_EQ(RecentFiles(list).paths().size(), RecentFiles::kMost);
}

TEST(Recovery, OffersACopyOnlyOnceItsOwnerIsGoneAndToOneViewerAtATime) {
  const test::TempFolder folder;
  std::optional<Recovery> first(folder.path());
  Recovery second(folder.path());
  first->keep(exposed(1), {"/home/a.lucida", "123"}, "a.lucida");
  second.keep(exposed(2), {}, "cornell");
  ASSERT_TRUE(test::eventually([&] { return copies_in(folder.path()) == 2; }));
  EXPECT_FALSE(Recovery(folder.path()).orphan());

  first.reset();
  Recovery third(folder.path());
  ASSERT_TRUE(third.orphan());
  EXPECT_EQ(third.orphan()->project.path, "/home/a.lucida");
  EXPECT_EQ(third.orphan()->project.digest, "123");
  EXPECT_EQ(third.orphan()->name, "a.lucida");
  EXPECT_EQ(project::load_project(third.orphan()->file).document.params[&render::Settings::View::exposure],
            1);
  EXPECT_FALSE(Recovery(folder.path()).orphan());

  third.adopt_orphan();
  EXPECT_EQ(copies_in(folder.path()), 2);
  third.clear();
  second.clear();
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST(Recovery, ReportsAFolderThatCannotBeWritten) {
  const test::TempFolder folder;
  Recovery recovery(folder.write("file", "") / "unsaved");
  const auto never = [&] {
    recovery.keep(exposed(1), {}, "cornell");
    return false;
  };
  EXPECT_THROW(test::eventually(never), Error);
}

}  // namespace
}  // namespace lucida::viewer
