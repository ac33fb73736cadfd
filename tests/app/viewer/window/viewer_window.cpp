#include "tests/app/viewer/window/viewer_window.h"

#include <algorithm>

#include "app/io/image/image_io.h"
#include "kernels/core/format.h"
#include "tests/app/viewer/window/drop.h"
#include "tests/support/read_image.h"

namespace lucida::test {
namespace {

Words joined(std::initializer_list<Words> parts) {
  Words words;
  for (const Words& part : parts) words.insert(words.end(), part.begin(), part.end());
  return words;
}

Words size_option(ivec2 size) { return {"--size", formatted("{}x{}", size.x, size.y)}; }

bool near(Rgba8 pixel, glm::ivec3 color) {
  return all(lessThan(abs(glm::ivec3(pixel.r, pixel.g, pixel.b) - color), glm::ivec3(3)));
}

/// A button in the accent colour, below the menu bar.
bool has_dialog_button(const Image8& seen) {
  constexpr int kBelowTheMenus = 30;
  for (int y = kBelowTheMenus; y + 12 < seen.size.y; y += 4) {
    for (int x = 0; x < seen.size.x; x += 2) {
      int height = 0;
      while (height < 12 && y + height < seen.size.y && near(seen.at(x, y + height), {245, 176, 74}))
        ++height;
      if (height == 12 && x + 4 < seen.size.x && near(seen.at(x + 4, y + 6), {245, 176, 74})) return true;
    }
  }
  return false;
}

}  // namespace

double mean_difference(const Image8& a, const Image8& b) {
  if (a.size != b.size) return 255;
  double sum = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    const Rgba8 p = a.pixels[i];
    const Rgba8 q = b.pixels[i];
    sum += std::abs(p.r - q.r) + std::abs(p.g - q.g) + std::abs(p.b - q.b);
  }
  return sum / (3 * static_cast<double>(a.pixels.size()));
}

void ViewerWindow::SetUp() {
  if (!Desktop::available()) GTEST_SKIP() << "Xvfb and xdotool are not both installed";
  desktop.emplace(ivec2(1920, 1080));
}

void ViewerWindow::start(const Words& words, ivec2 size) {
  const Words command = joined(
      {environment, {LUCIDA_PROGRAM, "--json", "--device", device}, words, quality, size_option(size)});
  viewer.emplace(desktop->on_display(command), folder(), "viewer");
  // The title gets its second half in the first frame.
  const auto drawn = [this] {
    window = xdotool({"search", "--class", "Lucida"});
    window = window.substr(0, window.find('\n'));
    return !window.empty() && xdotool({"getwindowname", window}).ends_with(" - Lucida\n");
  };
  ASSERT_TRUE(eventually(drawn, kGlance)) << viewer->err();
  window_size = size;
  xdotool({"windowmove", window, "0", "0", "mousemove", "200", "120", "windowfocus", "--sync", window});
}

nlohmann::json ViewerWindow::quit() {
  if (title().ends_with("*")) {
    open_dialog("ctrl+q");
    xdotool({"key", "n"});
  } else {
    xdotool({"key", "ctrl+q"});
  }
  EXPECT_EQ(viewer->wait(), 0) << viewer->err();
  return nlohmann::json::parse(viewer->out());
}

void ViewerWindow::click(ivec2 at) const {
  xdotool({"mousemove", std::to_string(at.x), std::to_string(at.y), "sleep", "0.1", "click", "1", "sleep",
           "0.1"});
}

void ViewerWindow::drag(const char* button, ivec2 by) const {
  xdotool({"mousemove", "200", "120", "mousedown", button, "mousemove", std::to_string(200 + by.x),
           std::to_string(120 + by.y), "mouseup", button});
}

void ViewerWindow::open_dialog(const char* key) const {
  // Some keys do nothing until the model has loaded, and none does anything in its own dialog.
  const auto opens = [&] {
    xdotool({"key", key, "sleep", "0.1"});
    return has_dialog_button(screen());
  };
  ASSERT_TRUE(eventually(opens, kGlance));
}

void ViewerWindow::type(const std::string& words) const {
  // A text box takes the focus a frame or two late, and ImGui spends a frame on each of these presses.
  xdotool({"key", "shift", "shift", "shift", "type", "--delay", "1", words});
}

void ViewerWindow::open(const std::string& path) const {
  open_dialog("ctrl+o");
  type(path);
  xdotool({"key", "Return"});
  ASSERT_TRUE(shows_a_dialog(false));
}

void ViewerWindow::drop(const std::vector<std::filesystem::path>& files) const {
  ASSERT_TRUE(drop_files(desktop->display(), std::stoul(window), files));
}

void ViewerWindow::drop_at(const std::vector<std::filesystem::path>& files, ivec2 at) const {
  xdotool({"mousemove", std::to_string(at.x), std::to_string(at.y)});
  drop(files);
}

void ViewerWindow::drop_to_open(const std::filesystem::path& model) const {
  drop({model});
  ASSERT_TRUE(shows_a_dialog());
  xdotool({"key", "o", "sleep", "0.5"});
}

Image8 ViewerWindow::rendered(const std::string& scene, const Words& options, ivec2 size) const {
  const Words command = {LUCIDA_PROGRAM, "render", scene, "-o", "expected.png", "--device", device};
  Child render(joined({command, quality, size_option(size), options}), folder(), "render");
  EXPECT_EQ(render.wait(), 0) << render.err();
  return read_image(folder() / "expected.png");
}

std::string ViewerWindow::title() const {
  const std::string whole = xdotool({"getwindowname", window});
  return whole.substr(0, whole.rfind(" - Lucida"));
}

void ViewerWindow::keep_screen(const std::string& name) const {
  const char* place = std::getenv("LUCIDA_SCREENS");
  if (place == nullptr) return;
  xdotool({"sleep", "0.4"});
  io::write_image(std::filesystem::path(place) / (name + ".png"), screen());
}

testing::AssertionResult ViewerWindow::shows(const Image8& expected) const {
  double difference = 0;
  const auto matches = [&] {
    difference = mean_difference(desktop->grab({0, 0}, expected.size), expected);
    return difference < 0.5;
  };
  if (eventually(matches, kGlance)) return testing::AssertionSuccess();
  keep_screen("failure");
  return testing::AssertionFailure() << "off by " << difference << viewer->err();
}

testing::AssertionResult ViewerWindow::titled(const std::string& name) const {
  if (eventually([&] { return title() == name; }, kGlance)) return testing::AssertionSuccess();
  keep_screen("failure");
  return testing::AssertionFailure() << "the title is " << title() << viewer->err();
}

bool ViewerWindow::shows_an_error() const {
  // The stems of letters in the error colour, on the dark card.
  const auto reddish = [](Rgba8 p) {
    return p.r > 200 && std::abs(p.g - 0.47 * p.r) < 6 && std::abs(p.b - 0.44 * p.r) < 6;
  };
  return eventually([&] { return std::ranges::count_if(screen().pixels, reddish) > 20; }, kGlance);
}

bool ViewerWindow::shows_a_dialog(bool wanted) const {
  return eventually([&] { return has_dialog_button(screen()) == wanted; }, kGlance);
}

}  // namespace lucida::test
