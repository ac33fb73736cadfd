// A PosedScene that follows random edits, against each node worked out from nothing.
#include "app/scene/posed_scene.h"

#include <algorithm>
#include <map>

#include <gtest/gtest.h>

#include "tests/support/random.h"

namespace lucida::scene {
namespace {

bool is_at_or_under(const Scene& scene, Id<Node> id, Id<Node> top) {
  while (id && id != top) id = scene.nodes[id].parent;
  return id == top;
}

/// All that a renderer needs to know of a node.
struct NodeTruth {
  glm::dmat4 world{1};
  bool visible = true;
  bool moving = false;
  std::vector<float> morph_weights;
  u64 triangles = 0;
  /// In the world: a mesh's vertices, or the corners of a sphere's box.
  std::vector<vec3> points;
};

u32 clip_playing(const Scene& scene, const Node& node, const Time& time) {
  return node.animation && time.seconds >= 0 ? chosen_clip(scene.models[node.model], time.clip) : kNone;
}

NodeTruth placement_of(const Scene& scene, Id<Node> id, const Time& time) {
  if (!id) return {};
  const Node& node = scene.nodes[id];
  NodeTruth truth = placement_of(scene, node.parent, time);
  glm::dmat4 local(node.local);
  if (const u32 clip = clip_playing(scene, node, time); clip != kNone)
    truth.moving |= scene.animations[node.animation].transform_at(clip, time.seconds, local);
  if (node.parent_inverse) truth.world *= *node.parent_inverse;
  truth.world =
      node.pose.world_axes ? posed(truth.world * local, node.pose) : truth.world * posed(local, node.pose);
  truth.visible &= !node.hidden;
  return truth;
}

NodeTruth truth_of(const Scene& scene, Id<Node> id, const Time& time) {
  const Node& node = scene.nodes[id];
  NodeTruth truth = placement_of(scene, id, time);
  if (const auto* sphere = std::get_if<SphereInstance>(&node.content)) {
    const double radius = sphere->radius * length(truth.world[0]);
    truth.points = {truth.world[3] - radius, truth.world[3] + radius};
  }
  const auto* instance = std::get_if<MeshInstance>(&node.content);
  if (instance == nullptr) return truth;
  truth.morph_weights = instance->morph_weights;
  if (const u32 clip = clip_playing(scene, node, time); clip != kNone)
    scene.animations[node.animation].weights_at(clip, time.seconds, truth.morph_weights);
  // As glTF defines a skin, the joints alone take it to the world.
  kernels::Deformation deformation{truth.morph_weights, {truth.world, truth.world}};
  if (instance->skin) {
    const Skin& skin = scene.skins[instance->skin];
    for (int i = 0; i < 2; ++i)
      deformation.joints[i] =
          placement_of(scene, skin.joints[i], time).world * glm::dmat4(skin.inverse_binds[i]);
  }
  truth.points = deformed_positions(scene.meshes[instance->mesh], deformation);
  truth.triangles = scene.meshes[instance->mesh].triangles.size();
  return truth;
}

using SceneTruth = std::map<Id<Node>, NodeTruth>;

SceneTruth truth_of(const Scene& scene, const Time& time) {
  SceneTruth truths;
  scene.nodes.for_each([&](Id<Node> id, const Node& /*node*/) { truths[id] = truth_of(scene, id, time); });
  return truths;
}

/// Makes any change that leaves the scene valid, often several to the same few nodes.
class RandomEditor {
 public:
  explicit RandomEditor(u32 seed) : random_(seed) {
    scene.models.add({.clips = {{"a", 1}, {"b", 1}}});
    for (int i = 0; i < kShared; ++i) {
      scene.meshes.add(mesh());
      scene.materials.add({});
      scene.animations.add(animation());
    }
    for (int i = 0; i < 12; ++i) add_node();
  }

  u32 below(std::size_t count) { return static_cast<u32>(random_.unit() * static_cast<float>(count)); }

  /// None one time in five.
  Id<Node> any_node() {
    std::vector<Id<Node>> ids;
    scene.nodes.for_each([&ids](Id<Node> id, const Node& /*node*/) { ids.push_back(id); });
    return ids.empty() || below(5) == 0 ? Id<Node>() : ids[below(ids.size())];
  }

  void change() {
    const u32 choice = below(24);
    if (choice < 4) add_node();
    if (choice == 4) add_skinned_node();
    if (choice == 5) scene.meshes.set({below(kShared)}, mesh());
    if (choice == 6) scene.animations.set({below(kShared)}, animation());
    if (choice == 7) scene.models.edit({0}).clip = below(2) == 0 ? "" : "b";
    if (choice == 8) time.clip = below(2) == 0 ? "a" : "b";
    if (choice == 9 || choice == 10) time.seconds = random_.between(-0.4F, 1.2F);
    if (choice == 11) snapshots_.push_back(scene);
    if (choice == 12 && !snapshots_.empty()) scene = snapshots_[below(snapshots_.size())];
    if (choice == 13 && !scene.skins.empty())
      scene.skins.edit({below(scene.skins.size())}).inverse_binds[0] = transform().matrix();
    if (const Id<Node> id = any_node(); choice > 13 && id) change_node(id);
  }

  Scene scene;
  Time time;

 private:
  static constexpr int kShared = 3;

  Transform transform() { return {random_.cube(), vec4(random_.cube(), 1), 1.0F + 0.2F * random_.cube()}; }

  kernels::Mesh mesh() {
    kernels::Mesh result{.triangles = std::vector(1 + below(9), uvec3(0, 1, 2)), .targets = {{}}};
    for (int i = 0; i < 3; ++i) {
      const float share = random_.unit();
      result.positions.push_back(random_.cube());
      result.targets[0].positions.push_back(random_.cube());
      result.influences.insert(result.influences.end(), {{0, share}, {1, 1 - share}});
    }
    return result;
  }

  Animation animation() {
    const vec3 end = random_.cube();
    return {transform(),
            {{.clip = below(2), .times = {0, 1}, .values = {0, 0, 0, end.x, end.y, end.z}},
             {.clip = below(2), .target = Channel::Target::kWeights, .times = {0, 1}, .values = {0, end.x}}}};
  }

  void set_content(Node& node) {
    const u32 kind = below(6);
    node.content = std::monostate();
    if (kind == 0) node.content = SphereInstance{random_.unit(), {below(kShared)}};
    if (kind == 1) node.content = Light();
    if (kind == 2) node.content = CameraInstance();
    if (kind > 3)
      node.content = MeshInstance{{below(kShared)}, {below(kShared)}, {}, std::vector(below(2), 0.5F)};
    node.animation = {below(3) == 0 ? below(kShared) : kNone};
  }

  void add_node() {
    Node node{.parent = any_node(), .local = transform().matrix(), .model = {0}};
    set_content(node);
    scene.nodes.add(std::move(node));
  }

  void add_skinned_node() {
    const Skin skin{any_node(), {any_node(), any_node()}, {transform().matrix(), transform().matrix()}};
    if (!skin.root || !skin.joints[0] || !skin.joints[1]) return;
    scene.nodes.add({.parent = skin.root,
                     .content = MeshInstance{{below(kShared)}, {below(kShared)}, scene.skins.add(skin)}});
  }

  void erase_subtree(Id<Node> top) {
    const Scene before = scene;
    before.nodes.for_each([&](Id<Node> id, const Node& /*node*/) {
      if (is_at_or_under(before, id, top)) scene.nodes.erase(id);
    });
    bool joint_lost = false;
    before.skins.for_each([&](Id<Skin> /*id*/, const Skin& skin) {
      joint_lost |= scene.nodes.find(skin.joints[0]) == nullptr ||
                    scene.nodes.find(skin.joints[1]) == nullptr || scene.nodes.find(skin.root) == nullptr;
    });
    if (joint_lost) scene = before;
  }

  void change_node(Id<Node> id) {
    const auto* instance = std::get_if<MeshInstance>(&scene.nodes[id].content);
    const u32 choice = instance != nullptr && instance->skin ? below(2) : below(9);
    if (choice == 0) return erase_subtree(id);
    const Id<Node> parent = any_node();
    const bool loops = is_at_or_under(scene, parent, id);
    Node& node = scene.nodes.edit(id);
    if (choice == 1) node.hidden = !node.hidden && below(2) == 0;
    if (choice == 2) node.name += "x";
    if (choice == 3) set_content(node);
    if (choice == 4) node.parent_inverse = std::make_shared<glm::dmat4>(transform().matrix());
    if (choice == 5)
      node.pose = {random_.cube(), 90.0F * random_.cube(), vec3(1.1F), random_.cube(), below(2) == 0};
    if (choice > 5 && !loops) node.parent = parent;
  }

  test::Random random_;
  std::vector<Scene> snapshots_;
};

void expect_nodes_agree(const PosedScene& posed, const SceneTruth& truths) {
  const Scene& scene = posed.scene();
  std::map<Id<Node>, std::vector<Id<Node>>> children = {{{}, {}}};
  std::map<Id<NamedMaterial>, u32> users;
  std::set<Id<Node>> lights;
  std::set<Id<Node>> cameras;
  for (const auto& [id, truth] : truths) {
    const Node& node = scene.nodes[id];
    for (int column = 0; column < 4; ++column)
      ASSERT_LT(distance(posed.world(id)[column], truth.world[column]), 1e-9) << id.index;
    ASSERT_EQ(posed.visible(id), truth.visible) << id.index;
    ASSERT_EQ(posed.moving(id), truth.moving) << id.index;
    children.try_emplace(id);
    children[node.parent].push_back(id);
    ++users[material_of(node)];
    if (std::holds_alternative<Light>(node.content)) lights.insert(id);
    if (std::holds_alternative<CameraInstance>(node.content)) cameras.insert(id);
  }
  for (const auto& [id, expected] : children) ASSERT_TRUE(std::ranges::equal(posed.children(id), expected));
  for (u32 i = 0; i < scene.materials.size(); ++i) ASSERT_EQ(posed.users({i}), users[{i}]);
  ASSERT_TRUE(posed.lights() == lights && posed.cameras() == cameras);
}

void expect_subtree_agrees(const PosedScene& posed, const SceneTruth& truths, Id<Node> top,
                           bool with_bounds) {
  Bounds bounds;
  u64 triangles = 0;
  std::size_t nodes = 0;
  for (const auto& [id, truth] : truths) {
    if (!is_at_or_under(posed.scene(), id, top)) continue;
    ++nodes;
    if (!truth.visible) continue;
    triangles += truth.triangles;
    for (const vec3 point : truth.points) bounds.grow(point);
  }
  ASSERT_EQ(posed.subtree(top).size(), nodes);
  ASSERT_EQ(posed.triangles(top), triangles);
  if (!with_bounds) return;
  const Bounds found = posed.bounds(top);
  ASSERT_EQ(found.empty(), bounds.empty());
  if (bounds.empty()) return;
  ASSERT_LT(distance(found.lo, bounds.lo) + distance(found.hi, bounds.hi), 1e-3);
}

void expect_changes_listed(const std::vector<Id<Node>>& listed, const Scene& earlier, const SceneTruth& was,
                           const Scene& scene, const SceneTruth& now) {
  ASSERT_TRUE(std::ranges::adjacent_find(listed, std::greater_equal()) == listed.end());
  for (const SceneTruth* side : {&was, &now}) {
    for (const auto& [id, truth] : *side) {
      if (std::ranges::binary_search(listed, id)) continue;
      ASSERT_EQ(scene.nodes.find(id), earlier.nodes.find(id)) << id.index;
      const NodeTruth& a = was.at(id);
      const NodeTruth& b = now.at(id);
      ASSERT_TRUE(a.world == b.world && a.visible == b.visible && a.moving == b.moving &&
                  a.points == b.points && a.triangles == b.triangles)
          << id.index;
    }
  }
}

TEST(PosedScene, FollowsRandomEditsUndosAndTimes) {
  // It carries on from one seed's scene to the next, which has nothing in common with it.
  PosedScene posed;
  SceneTruth was;
  for (u32 seed = 0; seed < 60; ++seed) {
    RandomEditor editor(seed);
    for (int step = 0; step < 150; ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      for (u32 edits = 1 + editor.below(4); edits > 0; --edits) editor.change();
      const Scene earlier = posed.scene();
      const std::vector<Id<Node>> listed = posed.update(editor.scene, editor.time);
      SceneTruth now = truth_of(editor.scene, editor.time);
      expect_nodes_agree(posed, now);
      expect_changes_listed(listed, earlier, was, editor.scene, now);
      // Asking about only some subtrees leaves the others stale for later steps.
      for (u32 asks = editor.below(3); asks > 0; --asks)
        expect_subtree_agrees(posed, now, editor.any_node(), editor.below(3) > 0);
      ASSERT_FALSE(HasFailure());
      was = std::move(now);
    }
  }
}

TEST(PosedScene, ListsOnlyTheNodesThatAnEditReaches) {
  Scene scene;
  for (int i = 0; i < 100; ++i) scene.nodes.add({.parent = scene.nodes.add({})});
  PosedScene posed(scene);
  EXPECT_TRUE(posed.update(scene, {2}).empty());
  scene.nodes.edit({10}).name = "renamed";
  EXPECT_EQ(posed.update(scene, {}), (std::vector<Id<Node>>{{10}}));
  scene.nodes.edit({10}).pose.move.x = 1;
  EXPECT_EQ(posed.update(scene, {}), (std::vector<Id<Node>>{{10}, {11}}));
}

TEST(PosedScene, TakesItsOwnSceneToAnotherTime) {
  const RandomEditor editor(1);
  PosedScene posed(editor.scene);
  posed.update(posed.scene(), {0.5});
  EXPECT_TRUE(posed.scene() == editor.scene);
  expect_nodes_agree(posed, truth_of(editor.scene, {0.5}));
}

}  // namespace
}  // namespace lucida::scene
