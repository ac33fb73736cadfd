// What a load tells its caller: the files that it read, and its progress.
#include "app/io/reading/loading.h"

#include "app/io/reading/model.h"
#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

using Load = SceneFiles;

constexpr const char* kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

std::string dot_png(u8 red) { return png(Image8({1, 1}, {red, 0, 0, 255})); }

TEST_F(Load, ListsEachFileOnceWithTheModelFirst) {
  const std::string picture = folder_.write("textures/b.png", dot_png(1));
  const std::string library =
      folder_.write("a.mtl", "newmtl m\nmap_Kd B.PNG\nbump textures/b.png\nmap_Ks gone.png\n");
  const scene::Scene obj = load("z.obj", std::string("mtllib a.mtl\nmtllib ./a.mtl\nusemtl m\n") + kTriangle);
  EXPECT_EQ(obj.models[{0}].files, (std::vector{obj.models[{0}].source, library, picture}));

  Gltf g;
  g.primitive(R"("attributes":{"POSITION":0},"material":0)").set("textures", R"([{"source":0}])");
  g.set("materials", R"([{"normalTexture":{"index":0}}])").set("images", R"([{"uri":"textures/b.png"}])");
  const std::string buffer = folder_.write("a.bin", g.buffer());
  const scene::Scene gltf = load("z.gltf", g.text("a.bin"));
  EXPECT_EQ(gltf.models[{0}].files, (std::vector{gltf.models[{0}].source, buffer, picture}));
  const scene::Scene dae = load("z.dae", kCollada);
  EXPECT_EQ(dae.models[{0}].files, std::vector{dae.models[{0}].source});
  EXPECT_TRUE(io::load_scene("builtin:cornell").models[{0}].files.empty());
}

/// Cancels as soon as the model's own file has been read.
class CancelledLoading : public io::Loading {
 public:
  CancelledLoading(const std::filesystem::path& path, Progress& progress)
      : io::Loading(path, {}, &progress), progress_(progress) {}

 private:
  Bytes content(const std::filesystem::path& file) const override {
    progress_.cancel();
    return read_file(file);
  }

  Progress& progress_;
};

TEST_F(Load, EveryReaderReportsProgressAndStopsWhenCancelled) {
  const std::map<std::string, std::string> models = {
      {"a.glb", Gltf().glb()},
      {"a.obj", kTriangle},
      {"a.dae", kCollada},
      {"a.stl", "solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendsolid\n"},
      {"a.ply",
       "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
       "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"}};
  for (const auto& [name, content] : models) {
    const std::filesystem::path path = folder_.write(name, content);
    Progress whole;
    io::Loading loading(path, {}, &whole);
    read_model(loading);
    EXPECT_EQ(whole.share(), 1) << name;

    Progress stopped;
    CancelledLoading cancelled(path, stopped);
    EXPECT_THROW(read_model(cancelled), Cancelled) << name;
    EXPECT_EQ(stopped.share(), 0) << name;
  }
}

}  // namespace
}  // namespace lucida::test
