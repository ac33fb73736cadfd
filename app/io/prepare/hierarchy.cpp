#include "app/io/prepare/hierarchy.h"

#include <map>

#include <glm/ext/matrix_transform.hpp>

namespace lucida::io {
namespace {

constexpr Id<scene::Node> kRoot{0};

std::string attachment_name(const Asset::Attachment& attachment) {
  const auto* camera = std::get_if<scene::CameraInstance>(&attachment.content);
  return camera != nullptr ? camera->name : "light";
}

class HierarchyBuilder {
 public:
  HierarchyBuilder(Asset& asset, Loading& loading, scene::Scene& scene)
      : asset_(asset),
        loading_(loading),
        scene_(scene),
        plans_(asset.nodes.size()),
        animations_(asset.animations.size()) {}

  void build() {
    survey();
    assign_ids();
    put(kRoot,
        {.name = loading_.path().stem().string(), .local = translate(glm::dmat4(1), asset_.translation)});
    for (std::size_t i = 0; i < asset_.primitives.size(); ++i)
      add_primitive(asset_.primitives[i], leaves_[i]);
    for (std::size_t i = 0; i < asset_.attachments.size(); ++i)
      add_attachment(asset_.attachments[i], attached_[i]);
    for (u32 i = 0; i < plans_.size(); ++i) {
      if (plans_[i].id && scene_.nodes.find(plans_[i].id) == nullptr) put(plans_[i].id, file_node(i));
    }
    for (u32 i = 0; i < asset_.animations.size(); ++i) {
      if (asset_.animations[i].material != kNone) animation_of(i);
    }
  }

 private:
  /// What becomes of one of the file's nodes.
  struct Plan {
    /// None if all that it had were skinned meshes, which have gone to their skeletons.
    Id<scene::Node> id;
    u32 rigid = 0;
    u32 skinned = 0;
    u32 attachments = 0;
    /// It has children, or is a joint.
    bool places_others = false;
    /// Its animation would replace the transform that holds its mesh's offset.
    bool needs_part = false;

    bool holds_mesh() const {
      return rigid == 1 && skinned + attachments == 0 && !places_others && !needs_part;
    }
    bool holds_attachment() const { return attachments == 1 && rigid + skinned == 0; }
    bool vanishes() const { return skinned > 0 && rigid + attachments == 0 && !places_others; }
  };

  void survey() {
    for (const Asset::FileNode& node : asset_.nodes) {
      if (node.parent != kNone) plans_[node.parent].places_others = true;
    }
    for (const Asset::Primitive& primitive : asset_.primitives) {
      Plan& plan = plans_[primitive.node];
      ++(primitive.skin == kNone ? plan.rigid : plan.skinned);
      plan.needs_part |= primitive.offset != glm::dvec3(0) && asset_.nodes[primitive.node].animation != kNone;
    }
    for (const Asset::Attachment& attachment : asset_.attachments) ++plans_[attachment.node].attachments;
    for (const scene::Skin& skin : asset_.skins) {
      u32 top = skin.joints.front().index;
      for (const Id<scene::Node> joint : skin.joints) {
        plans_[joint.index].places_others = true;
        top = common_ancestor(top, joint.index);
      }
      skeletons_.push_back(top);
    }
  }

  /// Numbers the nodes in the file's order, with each new leaf as soon after its node as its own order
  /// allows.
  void assign_ids() {
    u32 next_id = kRoot.index + 1;
    u32 next_node = 0;
    const auto number_nodes_before = [&](std::size_t end) {
      for (; next_node < end; ++next_node) {
        Plan& plan = plans_[next_node];
        if (!plan.vanishes()) plan.id = {next_id++};
        for (u32 i = 0; i < plan.attachments; ++i)
          attached_.push_back(plan.holds_attachment() ? plan.id : Id<scene::Node>{next_id++});
      }
    };
    leaves_.reserve(asset_.primitives.size());
    for (const Asset::Primitive& primitive : asset_.primitives) {
      number_nodes_before(primitive.node + 1);
      const Plan& plan = plans_[primitive.node];
      leaves_.push_back(plan.holds_mesh() ? plan.id : Id<scene::Node>{next_id++});
    }
    number_nodes_before(plans_.size());
  }

  u32 depth_of(u32 node) const {
    u32 depth = 0;
    for (; node != kNone; node = asset_.nodes[node].parent) ++depth;
    return depth;
  }

  /// kNone is the top of the file.
  u32 common_ancestor(u32 a, u32 b) const {
    loading_.check_cancelled();
    for (u32 depth_a = depth_of(a), depth_b = depth_of(b); a != b;) {
      if (depth_a >= depth_b) {
        a = asset_.nodes[a].parent;
        --depth_a;
      } else {
        b = asset_.nodes[b].parent;
        --depth_b;
      }
    }
    return a;
  }

  Id<scene::Node> id_of(u32 node) const { return node == kNone ? kRoot : plans_[node].id; }

  Id<scene::Animation> animation_of(u32 index) {
    if (index == kNone) return {};
    if (!animations_[index]) animations_[index] = scene_.animations.add(std::move(asset_.animations[index]));
    return animations_[index];
  }

  Id<scene::Skin> skin_of(u32 index, Id<scene::Node> root) {
    const auto [entry, is_new] = skins_.try_emplace({index, root});
    if (!is_new) return entry->second;
    loading_.add_unpacked(asset_.skins[index].joints.size() * (sizeof(Id<scene::Node>) + sizeof(glm::mat4)));
    scene::Skin skin = asset_.skins[index];
    skin.root = root;
    for (Id<scene::Node>& joint : skin.joints) joint = id_of(joint.index);
    return entry->second = scene_.skins.add(std::move(skin));
  }

  scene::Node file_node(u32 index) {
    const Asset::FileNode& source = asset_.nodes[index];
    return {.name = source.name,
            .parent = id_of(source.parent),
            .local = source.local,
            .animation = animation_of(source.animation)};
  }

  /// A node that has an animation already is the only one with that content.
  void animate(scene::Node& node, u32 animation) {
    if (!node.animation) {
      node.animation = animation_of(animation);
    } else if (animation != kNone) {
      std::ranges::move(asset_.animations[animation].channels,
                        std::back_inserter(scene_.animations.edit(node.animation).channels));
    }
  }

  void add_primitive(Asset::Primitive& primitive, Id<scene::Node> id) {
    const Asset::FileNode& owner = asset_.nodes[primitive.node];
    const Id<scene::Node> owner_id = id_of(primitive.node);
    scene::MeshInstance instance{.mesh = {primitive.mesh},
                                 .material = {primitive.material},
                                 .morph_weights = std::move(primitive.morph_weights),
                                 .offset = primitive.offset};
    scene::Node leaf = id == owner_id ? file_node(primitive.node)
                                      : scene::Node{.name = asset_.materials[primitive.material].name,
                                                    .parent = owner_id,
                                                    .part = true};
    if (primitive.skin != kNone) {
      leaf.parent =
          owner.moves_skin ? kRoot : id_of(common_ancestor(skeletons_[primitive.skin], primitive.node));
      if (owner.moves_skin) leaf.local = owner.local;
      leaf.part = leaf.parent == owner_id;
      if (!leaf.part) leaf.name = owner.name;
      instance.skin = skin_of(primitive.skin, leaf.parent);
    }
    if (primitive.offset != glm::dvec3(0)) leaf.local = translate(glm::dmat4(leaf.local), primitive.offset);
    animate(leaf, primitive.animation);
    leaf.content = std::move(instance);
    put(id, std::move(leaf));
  }

  void add_attachment(const Asset::Attachment& attachment, Id<scene::Node> id) {
    const Id<scene::Node> owner = id_of(attachment.node);
    scene::Node node = id == owner
                           ? file_node(attachment.node)
                           : scene::Node{.name = attachment_name(attachment), .parent = owner, .part = true};
    animate(node, attachment.animation);
    std::visit([&node](const auto& content) { node.content = content; }, attachment.content);
    put(id, std::move(node));
  }

  void put(Id<scene::Node> id, scene::Node node) {
    loading_.check_cancelled();
    node.model = {0};
    node.origin = id;
    scene_.nodes.set(id, std::move(node));
  }

  Asset& asset_;
  Loading& loading_;
  scene::Scene& scene_;
  /// By file node.
  std::vector<Plan> plans_;
  /// By primitive, and by attachment: the node that holds it.
  std::vector<Id<scene::Node>> leaves_;
  std::vector<Id<scene::Node>> attached_;
  /// By the asset's skin: the lowest file node that has all its joints under it.
  std::vector<u32> skeletons_;
  /// By the asset's skin and a root.
  std::map<std::pair<u32, Id<scene::Node>>, Id<scene::Skin>> skins_;
  /// By the asset's animation; none until a node needs it.
  std::vector<Id<scene::Animation>> animations_;
};

}  // namespace

void build_hierarchy(Asset& asset, Loading& loading, scene::Scene& scene) {
  HierarchyBuilder(asset, loading, scene).build();
}

}  // namespace lucida::io
