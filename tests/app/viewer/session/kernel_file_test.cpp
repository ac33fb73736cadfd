// Two editors on one kernel's file.
#include "app/viewer/session/kernels/kernel_file.h"

#include <set>

#include "app/base/file_bytes.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"

namespace lucida::viewer {
namespace {

class KernelFiles : public testing::Test {
 protected:
  std::multiset<std::string> texts() const {
    std::multiset<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
      found.emplace(as_text(read_file(entry.path())));
    return found;
  }
  bool comes_to(const std::function<bool()>& holds) {
    return test::eventually([&] {
      file.update();
      return holds();
    });
  }
  void save_elsewhere(std::string_view text) const { folder.write("my sum.cu", text); }

  using Texts = std::multiset<std::string>;
  test::TempFolder folder;
  KernelFile file{folder.write("my sum.cu", "first\r\n"), [] {}};
};

TEST_F(KernelFiles, FollowsAnotherEditorAndSavesThePanelsBytes) {
  save_elsewhere("second\xe9");
  ASSERT_TRUE(comes_to([this] { return file.text() == "second\xe9"; }));
  file.edit("third\r\n");
  EXPECT_TRUE(file.unsaved());
  EXPECT_TRUE(file.save());
  EXPECT_EQ(texts(), Texts{"third\r\n"});
}

TEST_F(KernelFiles, UnsavedTextWouldSurviveACrash) {
  file.edit("typed");
  ASSERT_TRUE(comes_to([this] { return texts() == Texts{"first\r\n", "typed"}; }));
  EXPECT_EQ(KernelFile(file.path(), [] {}).leftovers(), std::vector{folder.path() / "my sum.unsaved-1.cu"});
  file.discard();
  EXPECT_EQ(texts(), Texts{"first\r\n"});
}

TEST_F(KernelFiles, SavingNeverReplacesTextThatThePanelHasNotSeen) {
  file.edit("mine");
  save_elsewhere("theirs");
  EXPECT_FALSE(file.save());
  EXPECT_TRUE(file.in_conflict());
  EXPECT_EQ(file.saved(), "theirs");
  EXPECT_EQ(as_text(read_file(file.keep_mine())), "theirs");
  EXPECT_EQ(as_text(read_file(file.path())), "mine");

  file.edit("mine again");
  save_elsewhere("theirs again");
  ASSERT_TRUE(comes_to([this] { return file.in_conflict(); }));
  EXPECT_EQ(as_text(read_file(file.take_theirs())), "mine again");
  EXPECT_EQ(file.text(), "theirs again");
  EXPECT_EQ(texts(), (Texts{"theirs", "mine again", "theirs again"}));
}

TEST_F(KernelFiles, ASpareFileThatSomebodyEditedIsLeftAlone) {
  file.edit("typed");
  folder.write(file.keep_spare().filename(), "merged by hand");
  file.edit("typed on");
  file.keep_spare();
  EXPECT_TRUE(file.save());
  EXPECT_EQ(texts(), (Texts{"typed on", "merged by hand"}));
}

TEST_F(KernelFiles, AFileThatWasDeletedIsWrittenAgain) {
  std::filesystem::remove(file.path());
  EXPECT_TRUE(file.save());
  EXPECT_EQ(texts(), Texts{"first\r\n"});
}

}  // namespace
}  // namespace lucida::viewer
