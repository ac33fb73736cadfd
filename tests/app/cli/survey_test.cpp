// The command line, projects and `info` speak a survey's own coordinates, to the digits that were typed.
#include "kernels/core/format.h"
#include "tests/app/cli/program.h"

namespace lucida::test {
namespace {

class SurveyCommands : public Program {
 protected:
  /// Two tiles of a tent 20 cm wide, and a project that lights them. Each position is `site` plus a little.
  void write_site(const std::string& name, glm::dvec3 site) {
    site_ = site;
    for (const double side : {-0.1, 0.1}) {
      std::string text;
      for (const glm::dvec3 p : {glm::dvec3(side, 0, -0.1), {side, 0, 0.1}, {0, 0.12, 0.1}, {0, 0.12, -0.1}})
        text += "v " + at(p, " ") + "\n";
      folder.write(name + (side < 0 ? "-west.obj" : "-east.obj"), text + "f 1 2 3 4\n");
    }
    folder.write(
        name + ".lucida",
        formatted(R"({{"lucida": 2, "models": [{{"source": "{0}-west.obj"}}, {{"source": "{0}-east.obj"}}],
                   "params": {{"ground.mode": "matte", "ground.height": {1}, "env.source": "0.1,0.1,0.1",
                              "fog.density": 3, "fog.radius": 0.05, "fog.center": [{2}]}},
                   "views": [{{"name": "a", "eye": [{3}], "target": [{4}]}}, {{"name": "b", "eye": [{2}], "target": [{4}]}}],
                   "nodes": [{{"path": "{0}-east/{0}-east", "rotate": [0, 20, 0], "pivot": [{2}]}}],
                   "added": [{{"light": {{"position": [{3}], "intensity": 0.3}}}}]}})",
                  name, site.y - 0.013, at({0.07, 0.11, 0.13}), at({-0.21, 0.22, 0.33}),
                  at({0.01, 0.03, 0})));
  }

  std::string at(glm::dvec3 p, const char* gap = ",") const {
    p += site_;
    return formatted("{1:.3f}{0}{2:.3f}{0}{3:.3f}", gap, p.x, p.y, p.z);
  }

  double mean_difference(const std::string& a, const std::string& b) const {
    const ImageF first = picture(a);
    const ImageF second = picture(b);
    double sum = 0;
    for (std::size_t i = 0; i < first.pixels.size(); ++i)
      sum += distance(first.pixels[i], second.pixels.at(i));
    return sum / static_cast<double>(first.pixels.size());
  }

  static constexpr glm::dvec3 kUtm{512000.123, 300.456, 5400000.789};
  glm::dvec3 site_{0};
};

TEST_F(SurveyCommands, APictureFarAwayIsThePictureAtHome) {
  for (const auto& [name, site] : {std::pair{"home", glm::dvec3(0)}, {"far", kUtm}}) {
    write_site(name, site);
    const std::string camera =
        "--eye=" + at({0.203, 0.151, 0.307}) + " --target=" + at({0.001, 0.052, 0.003});
    const std::string common =
        formatted("render {}.lucida --size 24x24 --spp 4 --set render.guiding=off ", name);
    report(common + formatted("{} -o {}-typed.exr", camera, name));
    report(common + formatted("-o {}-framed.exr", name));
    report(common + formatted("--tour 3 -o {}-tour#.exr", name));
    report(common + formatted("{} --turntable 3 -o {}-turn#.exr", camera, name));
  }
  for (const std::string shot : {"typed", "framed", "tour1", "turn1"})
    EXPECT_LT(mean_difference("home-" + shot + ".exr", "far-" + shot + ".exr"), 1e-3) << shot;
  EXPECT_GT(mean_difference("far-typed.exr", "far-turn1.exr"), 0.02);

  // The picture holds its project.
  EXPECT_NE(read("far-typed.exr").find("[512000.326, 300.607, 5400001.096]"), std::string::npos);
  report("render far-typed.exr -o again.exr");
  EXPECT_LT(mean_difference("far-typed.exr", "again.exr"), 1e-6);
}

TEST_F(SurveyCommands, InfoGivesTheFilesCoordinates) {
  write_site("far", kUtm);
  const std::string tiles = "info far-west.obj --add far-east.obj";
  EXPECT_NE(run(tiles).out.find("512000.023,300.456,5400000.689 to 512000.223,300.576,5400000.889"),
            std::string::npos)
      << read("stdout");
  const nlohmann::json stood = report(tiles + " --up z");
  EXPECT_NEAR(stood["bounds"]["max"][0].get<double>(), 512000.223, 1e-6);
  EXPECT_NEAR(stood["bounds"]["min"][1].get<double>(), 5400000.689, 1e-6);
  EXPECT_NEAR(stood["bounds"]["max"][2].get<double>(), -300.456, 1e-6);
  EXPECT_TRUE(stood["warnings"].empty());

  folder.write("square.obj", kSquareObj);
  EXPECT_NE(run("info square.obj --add far-east.obj").out.find("far-east.obj: the model lies too far"),
            std::string::npos);
}

}  // namespace
}  // namespace lucida::test
