#include "tests/app/viewer/window/desktop.h"

#include <csignal>
#include <sstream>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernels/core/format.h"
#include "tests/support/eventually.h"

namespace lucida::test {
namespace {

std::string contents(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

}  // namespace

Child::Child(const Words& command, const std::filesystem::path& folder, const std::string& name)
    : stem_(folder / name) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, 1, (name + ".out").c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, (name + ".err").c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (posix_spawnp(&pid_, arguments[0], &actions, nullptr, arguments.data(), environ) != 0) status_ = 127;
  posix_spawn_file_actions_destroy(&actions);
}

Child::~Child() {
  if (status_) return;
  kill(pid_, SIGTERM);
  waitpid(pid_, nullptr, 0);
}

int Child::wait() {
  int raw = 0;
  if (!status_ && eventually([&] { return waitpid(pid_, &raw, WNOHANG) == pid_; })) {
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : -1;
  }
  return status_.value_or(-1);
}

void Child::end_with(int signal) {
  if (!status_) kill(pid_, signal);
  wait();
}

std::string Child::out() const { return contents(stem_.string() + ".out"); }

std::string Child::err() const { return contents(stem_.string() + ".err"); }

bool Desktop::available() {
  const TempFolder folder;
  return Child({"sh", "-c", "command -v Xvfb && command -v xdotool"}, folder.path(), "probe").wait() == 0;
}

Desktop::Desktop(ivec2 size)
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", formatted("{}x{}x24", size.x, size.y), "-fbdir",
               ".", "-nolisten", "tcp", "-noreset", "-nocursor"},
              folder_.path(), "xvfb") {
  if (!eventually([this] { return server_.out().ends_with('\n'); })) {
    throw std::runtime_error("Xvfb did not start: " + server_.err());
  }
  display_ = formatted(":{}", std::stoi(server_.out()));
}

Words Desktop::on_display(const Words& command) const {
  Words words = {"env",
                 "-u",
                 "WAYLAND_DISPLAY",
                 "XDG_SESSION_TYPE=x11",
                 "DISPLAY=" + display_,
                 "XDG_CONFIG_HOME=" + (folder_.path() / "config").string(),
                 "XDG_STATE_HOME=" + (folder_.path() / "state").string(),
                 "LUCIDA_FAULTS=" + folder_.path().string()};
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

std::string Desktop::xdotool(Words arguments) const {
  arguments.insert(arguments.begin(), "xdotool");
  Child child(on_display(arguments), folder_.path(), "xdotool");
  child.wait();
  return child.out();
}

Image8 Desktop::grab(ivec2 origin, ivec2 size) const {
  // An XWD file: big-endian header words, a colour table of 12-byte entries, then rows of BGRX.
  const std::string dump = contents(folder_.path() / "Xvfb_screen0");
  const auto byte = [&dump](std::size_t at) { return static_cast<u8>(dump.at(at)); };
  const auto word = [&byte](std::size_t index) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < 4; ++i) value = value << 8 | byte(4 * index + i);
    return value;
  };
  const std::size_t first_row = word(0) + 12 * word(19);
  const std::size_t row_bytes = word(12);
  Image8 image(size);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const std::size_t at = first_row + (origin.y + y) * row_bytes + 4 * (origin.x + x);
      image.at(x, y) = {byte(at + 2), byte(at + 1), byte(at), 255};
    }
  }
  return image;
}

}  // namespace lucida::test
