// A fixture that runs the `lucida` program in a folder of its own.
#pragma once

#include <algorithm>
#include <set>
#include <sstream>

#include <nlohmann/json.hpp>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/io/image/image_io.h"
#include "tests/support/files.h"

namespace lucida::test {

struct Outcome {
  /// Minus the signal, if one killed it.
  int status = 0;
  std::string out;
  std::string err;
};

class Program : public testing::Test {
 protected:
  /// `arguments` is shell text. The program gets no display.
  pid_t start(const std::string& arguments) const {
    std::string command = "cd '" + folder.path().string() + "' && " + limits +
                          " exec env -u DISPLAY -u WAYLAND_DISPLAY XDG_RUNTIME_DIR=\"$PWD\" '" LUCIDA_PROGRAM
                          "' >stdout 2>stderr " +
                          arguments;
    std::string shell = "sh";
    std::string flag = "-c";
    char* const words[] = {shell.data(), flag.data(), command.data(), nullptr};
    pid_t process = 0;
    if (posix_spawnp(&process, "sh", nullptr, nullptr, words, environ) != 0)
      throw std::runtime_error("cannot start sh");
    return process;
  }

  Outcome wait_for(pid_t process) const {
    int status = 0;
    waitpid(process, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read("stdout"), read("stderr")};
  }

  Outcome run(const std::string& arguments) const { return wait_for(start(arguments)); }

  /// What a command that succeeds prints with --json.
  nlohmann::json report(const std::string& arguments) const {
    const Outcome outcome = run(arguments + " --json");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  /// The command ends with `status` and prints only one line, on stderr, which has `cause` in it.
  void expect_failure(const std::string& arguments, int status, const std::string& cause) const {
    const Outcome outcome = run(arguments);
    SCOPED_TRACE(arguments + " gave " + outcome.err);
    EXPECT_EQ(outcome.status, status);
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
    EXPECT_NE(outcome.err.find(cause), std::string::npos);
  }

  std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(folder.path() / name, std::ios::binary).rdbuf();
    return bytes.str();
  }

  ImageF picture(const std::string& name) const { return io::read_float_image(folder.path() / name); }

  /// The folder's files, hidden ones too, but for the two that hold the program's output.
  std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
      names.insert(entry.path().filename());
    names.erase("stdout");
    names.erase("stderr");
    return names;
  }

  TempFolder folder;
  /// Shell commands, each ending in a semicolon, that run before the program.
  std::string limits;
};

/// Batches follow the clock, and the mean is rounded once a batch.
inline bool same_but_for_rounding(const ImageF& a, const ImageF& b) {
  return a.size == b.size && std::ranges::equal(a.pixels, b.pixels, [](vec4 x, vec4 y) {
           return length(x - y) <= 1e-4F * length(x);
         });
}

/// Two triangles from (-1, -1, 0) to (1, 1, 0), facing +Z.
constexpr const char* kSquareObj = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";

}  // namespace lucida::test
