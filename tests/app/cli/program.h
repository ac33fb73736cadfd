// A fixture that runs the `lucida` program in a folder of its own.
#pragma once

#include <algorithm>
#include <sstream>

#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include "tests/support/files.h"

namespace lucida::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

class Program : public testing::Test {
 protected:
  /// `arguments` is shell text. The program gets no display.
  Outcome run(const std::string& arguments) const {
    const std::string command =
        "cd '" + folder.path().string() +
        "' && exec env -u DISPLAY -u WAYLAND_DISPLAY XDG_RUNTIME_DIR=\"$PWD\" '" LUCIDA_PROGRAM
        "' >stdout 2>stderr " +
        arguments;
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("stdout"), read("stderr")};
  }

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

  TempFolder folder;
};

/// Two triangles from (-1, -1, 0) to (1, 1, 0), facing +Z.
constexpr const char* kSquareObj = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";

}  // namespace lucida::test
