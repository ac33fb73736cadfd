// Projects of version 1 mean what they meant in release 0.1, and still do once they are saved again.
#include <gmock/gmock.h>

#include "app/project/project_file.h"
#include "tests/app/project/random_edits.h"
#include "tests/support/files.h"
#include "tests/support/gltf.h"

namespace lucida::project {
namespace {

using test::look_of;
using test::node_named;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Version1Project : public testing::Test {
 protected:
  Document open(const test::Gltf& model, const std::string& members) {
    folder_.write("a.glb", model.glb());
    Document document = test::loaded(
        parse_project(R"({"lucida": 1, "source": "a.glb", )" + members + "}", folder_.path()).document);
    apply_document_defaults(document, 1);
    return document;
  }

  Document saved_again(const Document& document) {
    const std::string text = project_text(document, folder_.path());
    EXPECT_THAT(text, HasSubstr("\"lucida\": 2"));
    Document again = test::loaded(parse_project(text, folder_.path()).document);
    apply_document_defaults(again, 2);
    return again;
  }

  /// The triangles' corners in the world, in the order of the file.
  static std::vector<vec3> corners(const Document& document, const scene::Time& time = {}) {
    const scene::PosedScene posed(document.scene, time);
    std::vector<vec3> points;
    document.scene.nodes.for_each([&](Id<scene::Node> id, const scene::Node& node) {
      const auto* mesh = std::get_if<scene::MeshInstance>(&node.content);
      if (mesh == nullptr || !posed.visible(id)) return;
      for (const vec3 p : deformed_positions(document.scene.meshes[mesh->mesh], posed.deformation(id)))
        points.push_back(round(vec3(posed.world(id) * glm::dvec4(p, 1)) * 1e3F) / 1e3F);
    });
    return points;
  }

  test::TempFolder folder_;
};

TEST_F(Version1Project, ASurveysPivotAndLightsAreInTheFilesCoordinates) {
  folder_.write("a.obj",
                "o wall\nv 512001 300 5400000\nv 512002 300 5400000\nv 512001 301 5400000\nf 1 2 3\n");
  const Document document = test::loaded(parse_project(R"({"lucida": 1, "source": "a.obj",
      "objects": [{"name": "wall", "rotate": [0, 0, 90], "pivot": [512000, 300, 5400000]}],
      "added_lights": [{"name": "key", "position": [512000.5, 302, 5400003]}]})",
                                                       folder_.path())
                                             .document);
  for (const Document& shown : {document, saved_again(document)}) {
    const vec3 site = glm::dvec3(512000, 300, 5400000) - shown.scene.origin;
    EXPECT_THAT(corners(shown),
                ElementsAre(site + vec3(0, 1, 0), site + vec3(0, 2, 0), site + vec3(-1, 1, 0)));
    EXPECT_EQ(vec3(world_light(scene::PosedScene(shown.scene), node_named(shown.scene, "key")).position),
              site + vec3(0.5F, 2, 3));
    EXPECT_THAT(project_text(shown, folder_.path()), HasSubstr("[512000.0, 300.0, 5400000.0]"));
  }
}

TEST_F(Version1Project, TheFixtureStillOpens) {
  const auto [unread, warnings] = open_document(test::fixture("version1.lucida"));
  EXPECT_THAT(warnings, IsEmpty());
  const Document document = test::loaded(unread);
  EXPECT_EQ(document.size, ivec2(640, 360));
  EXPECT_EQ(document.params[&render::Settings::Camera::eye], glm::dvec3(1, 1.5, 9));
  EXPECT_EQ(document.params[&render::Settings::Render::spp], 64);
  EXPECT_EQ(document.params[&render::Settings::Env::source], "sky");
  EXPECT_THAT(edit_warnings(document), IsEmpty());

  const scene::Scene& scene = document.scene;
  const scene::PosedScene posed(scene);
  const Id<scene::Node> frame = node_named(scene, "wood");
  EXPECT_LT(distance(posed.world(frame) * glm::dvec4(2, 1, 0, 1), glm::dvec4(1, 2, -2, 1)), 1e-5);
  EXPECT_EQ(scene.nodes[node_named(scene, "chair")].pose,
            (scene::Pose{{0, 1, 0}, {0, 90, 0}, {2, 1, 1}, {1, 0, 0}}));
  EXPECT_EQ(look_of(scene, frame).roughness, 0.25F);
  EXPECT_EQ(look_of(scene, frame).base_color, vec3(0.5F, 0.3F, 0.1F));
  EXPECT_EQ(look_of(scene, node_named(scene, "panel")).alpha, 0.75F);
  EXPECT_EQ(look_of(scene, node_named(scene, "panel", 1)).roughness, 1);
  EXPECT_FALSE(posed.visible(node_named(scene, "panel", 1)));
  const scene::Light lamp = world_light(posed, *posed.lights().begin());
  EXPECT_EQ(lamp.color * lamp.intensity, vec3(16, 8, 4));
  EXPECT_EQ(world_light(posed, node_named(scene, "rim")).direction, vec3(0, -0.8F, 0.6F));
  EXPECT_EQ(world_light(posed, node_named(scene, "key")).position, glm::dvec3(-3, 4, 3));
  test::expect_same_scene(scene, saved_again(document).scene);

  // Unread, it cannot be converted, and stays what it is.
  EXPECT_EQ(edits_text(parse_project(project_text(unread, "/"), "/").document), edits_text(document));
}

TEST_F(Version1Project, APoseActsAlongTheWorldsAxesAndLeavesTheChildren) {
  test::Gltf model;
  model.set("nodes", R"([{"name":"truck","mesh":0,"rotation":[0,0,0.70710678,0.70710678],"children":[1]},
                         {"name":"wheel","mesh":0,"translation":[5,0,0]}])");
  const Document document =
      open(model, R"("objects": [{"name": "truck", "move": [7, 0, 0], "scale": [3, 1, 1]}])");
  const auto moved = ElementsAre(vec3(7, -1, 0), vec3(7, 2, 0), vec3(6, -1, 0), vec3(0, 5, 0), vec3(0, 6, 0),
                                 vec3(-1, 5, 0));
  EXPECT_THAT(corners(document), moved);
  EXPECT_THAT(corners(saved_again(document)), moved);
  EXPECT_EQ(corners(open(model, R"("objects": [{"name": "truck", "hidden": true}])")).size(), 3U);
}

TEST_F(Version1Project, TheViewAndTheGroundAreThoseOfTheUneditedScene) {
  const Params unedited = open({}, R"("size": [8, 8])").params;
  const Document document =
      open({}, R"("objects": [{"name": "nodes[0]", "move": [0, 9, 0]}], "added_lights": [{}])");
  EXPECT_EQ(corners(document).at(0), vec3(0, 9, 0));
  EXPECT_THAT(document.params.changed_since(unedited), IsEmpty());
  EXPECT_THAT(saved_again(document).params.changed_since(unedited), IsEmpty());
}

TEST_F(Version1Project, ASkinnedObjectTurnsAboutItsCentreAtTheProjectsTime) {
  const Document document =
      open(test::bending_strip(1), R"("objects": [{"name": "strip", "rotate": [0, 0, 180]}],
      "params": {"scene.animation": "Walk", "scene.time": 0.5, "camera.shutter": 0.5})");
  // At that time it spans x from 2 to 4.
  EXPECT_THAT(corners(saved_again(document), {1, "Walk"}),
              testing::UnorderedElementsAre(vec3(2, 0, 0), vec3(2, 1, 0), vec3(0, 0, 0), vec3(0, 1, 0)));
  EXPECT_EQ(document.params[&render::Settings::Camera::shutter], 0);
  EXPECT_EQ(open({}, R"("params": {"camera.shutter": 0.5})").params[&render::Settings::Camera::shutter], 0.5);
}

TEST_F(Version1Project, CopiesOfANodeStayApartEvenInOnePlace) {
  // Instancing lists all copies of one primitive, then all copies of the next.
  test::Gltf model;
  model.floats("VEC3", {0, 0, 1, 1, 0, 1, 0, 1, 1});
  model.floats("VEC3", {0, 0, 0, 5, 0, 0, 0, 0, 0});
  model.set("meshes", R"([{"primitives":[{"attributes":{"POSITION":0}},{"attributes":{"POSITION":1}}]}])");
  model.set(
      "nodes",
      R"([{"name":"tree","mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2}}}}])");
  for (std::size_t copy = 0; copy < 3; ++copy) {
    const std::vector<vec3> points =
        corners(saved_again(open(model, R"("objects": [{"name": "tree", "move": [0, 9, 0], "occurrence": )" +
                                            std::to_string(copy) + "}]")));
    for (std::size_t leaf = 0; leaf < 6; ++leaf) EXPECT_EQ(points.at(3 * leaf).y, leaf % 3 == copy ? 9 : 0);
  }
}

TEST_F(Version1Project, ALightIsPlacedInTheWorldAndGoesWithoutItsChildren) {
  test::Gltf model;
  model.set("extensions", R"({"KHR_lights_punctual":{"lights":[{"type":"point"}]}})");
  model.set(
      "nodes",
      R"([{"scale":[2,2,2],"children":[1],"extensions":{"KHR_lights_punctual":{"light":0}}},{"mesh":0}])");
  const auto lamps = [&](const std::string& fields) {
    const Document document =
        saved_again(open(model, R"("lights": [{"name": "point light", )" + fields + "}]"));
    EXPECT_EQ(corners(document).size(), 3U);
    const scene::PosedScene posed(document.scene);
    std::vector<vec3> places;
    for (const Id<scene::Node> id : posed.lights()) {
      if (posed.visible(id) && world_light(posed, id).intensity > 0)
        places.push_back(world_light(posed, id).position);
    }
    return places;
  };
  EXPECT_THAT(lamps(R"("position": [1, 2, 3])"), ElementsAre(vec3(1, 2, 3)));
  EXPECT_THAT(lamps(R"("hidden": true)"), IsEmpty());
  EXPECT_THAT(lamps(R"("removed": true)"), IsEmpty());
}

TEST_F(Version1Project, AnEditThatFitsNothingAppliesOnceItsNameIsBack) {
  const Document document =
      open({}, R"("objects": [{"name": "vase", "rotate": [0, 0, 180], "parts": [{"own": {"ior": 2}}]}])");
  EXPECT_THAT(edit_warnings(document), ElementsAre(HasSubstr("the object \"vase\" is not in the model")));
  const Document waiting = saved_again(document);
  folder_.write("a.glb", test::Gltf().set("nodes", R"([{"children":[1]},{"name":"vase","mesh":0}])").glb());
  const Document back = saved_again(waiting);
  EXPECT_THAT(corners(back), ElementsAre(vec3(1, 1, 0), vec3(0, 1, 0), vec3(1, 0, 0)));
  EXPECT_EQ(look_of(back.scene, node_named(back.scene, "vase")).ior, 2);
}

}  // namespace
}  // namespace lucida::project
