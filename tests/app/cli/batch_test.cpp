// Many models in one `lucida render`, against a process for each.
#include "tests/app/cli/program.h"
#include "tests/support/eventually.h"

namespace lucida::test {
namespace {

constexpr const char* kTriangleDae = R"(<COLLADA version="1.4.1">
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 2 0 0 0 1 0</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)";

class Batch : public Program {
 protected:
  using Names = std::set<std::string>;
  using Words = std::vector<std::string>;

  Batch() {
    folder.write("a.obj", kSquareObj);
    folder.write("b.dae", kTriangleDae);
  }

  static std::string quick(const std::string& arguments) {
    return "render --size 16x12 --spp 2 " + arguments;
  }

  /// Hidden files and folders too.
  Names under(const std::string& name) const {
    Names names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path() / name))
      names.insert(entry.path().lexically_relative(folder.path() / name));
    return names;
  }

  static Words statuses(const nlohmann::json& json) {
    Words words;
    for (const nlohmann::json& model : json.at("models")) words.push_back(model.at("status"));
    return words;
  }
};

TEST_F(Batch, EachPictureIsThatOfAProcessOfItsOwn) {
  folder.write("shot.lucida", R"({"lucida": 2, "source": "a.obj",
    "params": {"env.source": "sky", "background.source": "1,0,0", "render.denoise": "fast"}})");
  const std::vector<std::pair<std::string, std::string>> models = {
      {"builtin:gem", "gem"}, {"shot.lucida", "shot"},        {"b.dae", "b"},
      {"a.obj", "a"},         {"builtin:cornell", "cornell"}, {"builtin:drink", "drink"}};
  std::string all;
  for (const auto& [model, name] : models) all.append(" ").append(model);
  for (const std::string options :
       {"render --size 24x16 --spp 9 ", "render --size 24x16 --spp 3 --look product "}) {
    const auto json = report(options + "-o 'out/{name}.exr'" += all);
    EXPECT_EQ(json.at("rendered"), models.size());
    for (std::size_t i = 0; i < models.size(); ++i) {
      SCOPED_TRACE(options + models[i].first);
      const auto alone = report(options + "-o alone.exr " += models[i].first);
      const std::string file = "out/" + models[i].second + ".exr";
      EXPECT_TRUE(same_but_for_rounding(picture(file), picture("alone.exr")));
      const nlohmann::json& entry = json.at("models").at(i);
      EXPECT_EQ(entry.at("model"), models[i].first);
      EXPECT_EQ(entry.at("outputs"), Words{file});
      for (const char* key : {"scene", "triangles", "spp", "rays", "warnings"})
        EXPECT_EQ(entry.at("render").at(key), alone.at(key)) << key;
    }
  }
}

TEST_F(Batch, ABadModelIsReportedAndTheOthersAreRendered) {
  folder.write("bad.dae", "<COLLADA");
  folder.write("bad-shot.lucida", R"({"lucida": 2, "source": "a.obj", "params": {"env.source": "no.hdr"}})");
  const std::string command = quick("bad.dae a.obj gone.glb bad-shot.lucida b.dae -o 'out/{name}.png'");
  const Outcome outcome = run(command + " --json");
  EXPECT_EQ(outcome.status, 1);
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(statuses(json), (Words{"failed", "rendered", "failed", "failed", "rendered"}));
  for (const int failed : {0, 2, 3}) {
    const nlohmann::json& entry = json.at("models").at(failed);
    const std::string error = entry.at("error");
    EXPECT_TRUE(error.starts_with(entry.at("model").get<std::string>())) << error;
    EXPECT_NE(outcome.err.find(error), std::string::npos);
  }
  EXPECT_TRUE(outcome.err.ends_with("3 of 5 models failed\n")) << outcome.err;
  EXPECT_EQ(under("out"), (Names{"a.png", "b.png"}));
  EXPECT_TRUE(run(command).out.starts_with("[2/5] Saved out/a.png\n[5/5] Saved out/b.png\nRendered 2 of 5"));
}

TEST_F(Batch, WhatWouldFailEveryModelIsRefusedBeforeAnythingIsWritten) {
  folder.write("more/A.obj", kSquareObj);
  folder.write("a-side.obj", kSquareObj);
  const Names before = files();
  expect_failure(quick("b.dae a.obj more/A.obj -o 'out/{name}.png'"), 2, "'a.obj' and 'more/A.obj'");
  expect_failure(quick("a.obj a.obj -o 'out/{name}.png'"), 2, "twice");
  expect_failure(quick("a.obj a-side.obj -o 'out/{name}.png' -o 'out/{name}-side.png'"), 2, "a-side.png");
  expect_failure(quick("a.obj b.dae -o 'out/{name}.png' -o all.exr"), 2, "put {name}");
  expect_failure(quick("-o 'out/{name}.png'"), 2, "none is given");
  expect_failure(quick("a.obj b.dae -o 'out/{name}'"), 2, ".png");
  expect_failure(quick("a.obj b.dae -o 'out/{name}.mp4'"), 2, "--turntable");
  expect_failure(quick("a.obj b.dae -o 'out/{name}.png' --checkpoint c"), 2, "--skip-existing");
  expect_failure(quick("a.obj b.dae -o 'out/{name}.png' --env gone.hdr"), 1, "gone.hdr");
  expect_failure(quick("a.obj b.dae -o 'a.obj/{name}.png'"), 1, "folder a.obj");
  EXPECT_EQ(files(), before);
}

TEST_F(Batch, NamesStayTextAndLeadNowhereElse) {
  folder.write("in/#1 {view} {name}.v2.OBJ", kSquareObj);
  folder.write("in/...obj", kSquareObj);
  report(quick("in/* in/...obj --turntable 1 -o 'out/{name}/{name}-#.png'"));
  EXPECT_EQ(under("out"), (Names{"#1 {view} {name}.v2", "#1 {view} {name}.v2/#1 {view} {name}.v2-0.png", "_",
                                 "_/_-0.png"}));

  folder.write("in/a.obj", kSquareObj);
  const std::string here = folder.path().filename();
  report(quick("./a.obj ../" + here + "/in/a.obj -o 'tree/{path}.png'"));
  EXPECT_EQ(under("tree"), (Names{"a.png", here, here + "/in", here + "/in/a.png"}));
}

TEST_F(Batch, NoModelReplacesWhatAnotherHasRead) {
  report(quick("a.obj -o b.png"));
  const std::string texture = read("b.png");
  folder.write("c.mtl", "newmtl m\nmap_Kd b.png\n");
  folder.write("c.obj", "mtllib c.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  const Outcome outcome = run(quick("c.obj b.dae -o '{name}.png'"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_NE(outcome.err.find("b.png: it is one of the inputs"), std::string::npos) << outcome.err;
  EXPECT_EQ(read("b.png"), texture);
}

TEST_F(Batch, NoModelReplacesWhatALaterOrSkippedOneNeeds) {
  folder.write("c.obj", "mtllib c.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  std::filesystem::create_directory(folder.path() / "maps");
  const auto expect_kept = [this](const std::string& file, const std::string& arguments) {
    const std::string before = read(file);
    const Outcome outcome = run(quick(arguments));
    EXPECT_EQ(outcome.status, 1) << arguments;
    EXPECT_NE(outcome.err.find(file + ": it is one of the inputs"), std::string::npos) << outcome.err;
    EXPECT_EQ(read(file), before);
  };
  for (const auto& [texture, pattern] : {std::pair{"a.png", "{name}.png"},
                                         {"maps/a.png", "maps/{name}.png"},
                                         {"maps/a.jpg", "maps/{name}.jpg"}}) {
    io::write_image(folder.path() / texture, Image8({2, 2}));
    folder.write("c.mtl", std::string("newmtl m\nmap_Kd ") + texture);
    expect_kept(texture, std::string("a.obj b.dae c.obj -o ") + pattern);
  }
  EXPECT_EQ(under("maps"), (Names{"a.png", "b.png", "c.png", "a.jpg", "b.jpg", "c.jpg"}));
  folder.write("maps/c.exr", "kept");
  expect_kept("maps/a.jpg", "c.obj a.obj -o maps/{name}.jpg -o maps/{name}.exr --skip-existing");

  // An earlier picture of the very model may be a later project's environment.
  report(quick("a.obj -o a.exr"));
  folder.write("d.lucida", R"({"lucida": 1, "source": "b.dae", "params": {"env.source": "a.exr"}})");
  expect_kept("a.exr", "a.obj d.lucida -o {name}.exr");
  EXPECT_EQ(run(quick("a.obj b.dae -o {name}.exr")).status, 0);
}

TEST_F(Batch, NoModelReplacesWhatABrokenOneNames) {
  folder.write("cut.obj", "mtllib looks/cut.mtl\nv 0 0 0\nf 1 2 3\n");
  folder.write("listed.obj", "MTLLIB gone.mtl looks\\cut.mtl\rv 0 0 0\rf 1 2 3\r");
  folder.write("looks/cut.mtl", "newmtl m\r\nmap_Kd ..\\maps\\Old A.JPG\r\n");
  folder.write("cut.gltf", R"({"images": [{"uri": "maps/old%20a.jpg"}], "buff)");
  folder.write("converted.gltf", R"({"images": [{"uri": "old_a.tga"}], "buff)");
  folder.write("sound.obj", std::string("mtllib looks/cut.mtl\nusemtl m\n") + kSquareObj);
  folder.write("lacking.lucida",
               R"({"lucida": 2, "models": [{"source": "sound.obj"}, {"source": "gone.glb"}]})");
  folder.write("old a.obj", kSquareObj);
  for (const std::string broken : {"cut.obj", "listed.obj", "cut.gltf", "converted.gltf", "lacking.lucida"}) {
    folder.write("maps/old a.jpg", "a texture");
    folder.write("maps/b.jpg", "an earlier picture");
    const Outcome outcome = run(quick("'old a.obj' b.dae " + broken + " -o maps/{name}.jpg"));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_NE(outcome.err.find("old a.jpg: it may be a texture of '" + broken), std::string::npos)
        << outcome.err;
    EXPECT_EQ(read("maps/old a.jpg"), "a texture");
    EXPECT_EQ(picture("maps/b.jpg").size, ivec2(16, 12));
  }
}

TEST_F(Batch, AnEarlierPictureDoesNotStandInForAMissingTexture) {
  folder.write("c.obj", "mtllib c.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  folder.write("c.mtl", "newmtl m\nmap_Kd C:\\art\\c.exr\n");
  const std::string command = quick("c.obj -o {name}.png -o out/{name}.jpg -o out/{name}.exr");
  const Outcome first = run(command);
  const Outcome second = run(command);
  EXPECT_EQ(second.status, 0) << second.err;
  for (const Outcome& outcome : {first, second})
    EXPECT_NE(outcome.err.find("texture left out"), std::string::npos) << outcome.err;
  EXPECT_EQ(picture("out/c.jpg").size, ivec2(16, 12));
}

TEST_F(Batch, SkipsModelsAndFramesWhoseFilesAreThere) {
  // A model that is skipped is not even read.
  for (const char* name : {"out/gone.png", "out/gone.exr", "out/a.png", "turn/a1.png", "b.png"})
    folder.write(name, "kept");
  auto json = report(quick("gone.glb a.obj b.dae -o 'out/{name}.png' -o 'out/{name}.exr' --skip-existing"));
  EXPECT_EQ(statuses(json), (Words{"skipped", "rendered", "rendered"}));
  EXPECT_EQ(json.at("models").at(0).at("outputs"), (Words{"out/gone.png", "out/gone.exr"}));
  EXPECT_EQ(read("out/gone.png"), "kept");
  EXPECT_EQ(picture("out/a.png").size, ivec2(16, 12));

  const std::string turn = quick("a.obj --turntable 3 -o 'turn/{name}#.png' --skip-existing");
  json = report(turn);
  EXPECT_EQ(json.at("models").at(0).at("render").at("outputs"), (Words{"turn/a0.png", "turn/a2.png"}));
  EXPECT_EQ(read("turn/a1.png"), "kept");
  EXPECT_EQ(report(turn).at("skipped"), 1);
  EXPECT_EQ(report(quick("b.dae -o b.png --skip-existing")).at("skipped"), 1);
}

TEST_F(Batch, ASignalLeavesOnlyFinishedPictures) {
  folder.write("quick.lucida", R"({"lucida": 2, "source": "a.obj", "params": {"render.spp": 1}})");
  folder.write("slow.lucida", R"({"lucida": 2, "source": "a.obj", "params": {"render.spp": 16000000}})");
  for (const auto& [number, status] : {std::pair{SIGINT, 130}, {SIGTERM, 143}}) {
    std::filesystem::remove_all(folder.path() / "out");
    const pid_t process =
        start("render quick.lucida slow.lucida b.dae --size 256x256 -o 'out/{name}.png' --json");
    EXPECT_TRUE(eventually([&] { return std::filesystem::exists(folder.path() / "out/quick.png"); }));
    kill(process, number);
    const Outcome outcome = wait_for(process);
    EXPECT_EQ(outcome.status, status);
    const auto json = nlohmann::json::parse(outcome.out);
    EXPECT_TRUE(json.at("interrupted"));
    EXPECT_EQ(statuses(json), (Words{"rendered", "not_reached", "not_reached"}));
    EXPECT_EQ(under("out"), Names{"quick.png"});
  }
}

TEST_F(Batch, OneSceneWithPlainNamesIsNoBatch) {
  EXPECT_EQ(report("a.obj " + quick("-o a.png")).at("scene"), "a.obj");
  expect_failure(quick("a.obj -o out/a.png"), 1, "its folder does not exist");
}

}  // namespace
}  // namespace lucida::test
