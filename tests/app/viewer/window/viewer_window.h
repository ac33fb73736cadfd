// A fixture that runs the real program on a private display, and works it as a user would.
#pragma once

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/app/viewer/window/desktop.h"
#include "tests/support/eventually.h"

namespace lucida::test {

constexpr ivec2 kSize{320, 240};
constexpr std::chrono::milliseconds kGlance{50};

/// In 8-bit levels. Two renders with different random numbers are more than 10 apart.
double mean_difference(const Image8& a, const Image8& b);

class ViewerWindow : public testing::Test {
 protected:
  void SetUp() override;

  const std::filesystem::path& folder() const { return desktop->folder().path(); }
  void start(const Words& words, ivec2 size = kSize);
  /// Answers "Don't save" if it is asked, and returns the closing report.
  nlohmann::json quit();

  std::string xdotool(const Words& arguments) const { return desktop->xdotool(arguments); }
  void click(ivec2 at) const;
  void drag(const char* button, ivec2 by) const;
  /// Presses a key that is to open a dialog, and waits for that.
  void open_dialog(const char* key) const;
  void type(const std::string& words) const;
  /// Through the file browser.
  void open(const std::string& path) const;
  void drop(const std::vector<std::filesystem::path>& files) const;
  /// With the pointer at that place: on an object for a label, or on a texture slot.
  void drop_at(const std::vector<std::filesystem::path>& files, ivec2 at) const;
  /// Drops a model on an open scene, and answers "Open instead".
  void drop_to_open(const std::filesystem::path& model) const;

  /// What `lucida render` gives on the CPU.
  Image8 rendered(const std::string& scene, const Words& options = {}, ivec2 size = kSize) const;
  Image8 screen() const { return desktop->grab({0, 0}, window_size); }
  std::string title() const;
  /// If LUCIDA_SCREENS names a folder, saves the screen there for a person to look at.
  void keep_screen(const std::string& name) const;

  // Each of these waits for it to come true.
  testing::AssertionResult shows(const Image8& expected) const;
  testing::AssertionResult titled(const std::string& name) const;
  bool shows_an_error() const;
  /// A dialog whose usual answer Enter would give, or none.
  bool shows_a_dialog(bool wanted = true) const;

  std::optional<Desktop> desktop;
  std::optional<Child> viewer;
  std::string window;
  ivec2 window_size{0};
  std::string device = "cpu";
  /// For the viewer, each as NAME=VALUE.
  Words environment;
  /// They keep pictures quick, and the same in the viewer and in `lucida render`.
  Words quality = {"--spp", "2", "--denoise", "off", "--look", "none"};
};

}  // namespace lucida::test
