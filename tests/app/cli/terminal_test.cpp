// What a name can bring with it never reaches the terminal.
#include "tests/app/cli/program.h"
#include "tests/support/gltf.h"

namespace lucida::test {
namespace {

using Terminal = Program;

TEST_F(Terminal, ControlsInNamesAreNotPrintedAndJsonKeepsThem) {
  // ESC, BEL, DEL, CSI, and an override with its end.
  const std::vector<std::string> controls = {
      "\x1b", "\a", "\x7f", "\xc2\x9b", {'\xe2', '\x80', '\xae'}, {'\xe2', '\x80', '\xac'}};
  std::string name = "a";
  for (const std::string& control : controls) name += control + "b";
  const std::string named = R"("name":)" + nlohmann::json(name).dump();
  folder.write(name + ".glb",
               Gltf()
                   .primitive(R"("attributes":{"POSITION":0},"material":0)")
                   .set("materials", "[{" + named + "}]")
                   .set("cameras", "[{" + named + R"(,"type":"perspective","perspective":{"yfov":1}}])")
                   .set("nodes", "[{" + named + R"(,"mesh":0,"camera":0}])")
                   .set("extensionsUsed", nlohmann::json::array({name}).dump())
                   .glb());
  const std::string quoted = "'" + name + "'";
  const std::string render = "render " + quoted + ".glb --size 4x4 --spp 1 ";
  const std::vector<std::string> commands = {"info " + quoted + ".glb",
                                             "info " + quoted + ".missing",
                                             render + "-o " + quoted + ".png",
                                             render + "--turntable 2 -o " + quoted + ".png",
                                             render + "-o a.png --set scene.variant=" + quoted,
                                             render + "--" + quoted};
  for (const std::string& command : commands) {
    for (const char* format : {"", " --json"}) {
      const Outcome outcome = run(command + format);
      EXPECT_NE(outcome.out + outcome.err, "");
      for (const std::string& control : controls)
        EXPECT_EQ((outcome.out + outcome.err).find(control), std::string::npos) << outcome.out << outcome.err;
    }
  }
  const nlohmann::json info = report("info " + quoted + ".glb");
  EXPECT_EQ(info["scene"], name + ".glb");
  EXPECT_EQ(info["material_names"][0], name);
  EXPECT_EQ(info["nodes"][0]["path"], name);
  EXPECT_EQ(info["cameras"][0]["name"], name);
}

}  // namespace
}  // namespace lucida::test
