#include <algorithm>
#include <set>

#include "app/base/file_bytes.h"
#include "app/base/text.h"
#include "app/io/builtin/builtin.h"
#include "app/project/overrides.h"
#include "app/project/paths.h"
#include "app/project/project_file.h"
#include "app/project/project_json.h"
#include "app/project/version1.h"
#include "app/scene/fields.h"
#include "app/scene/pose_edits.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::project {
namespace {

class ProjectReader {
 public:
  OpenedDocument read(JsonValue root) {
    const int version = read_version(root);
    if (version > 1 && root.json.contains("models")) {
      root.each("models", [this](JsonValue& entry) { read_model(entry); });
      if (overrides_.models.empty()) overrides_.models.push_back({.deleted = true});
      document_.source = std::exchange(overrides_.models.front().source, {});
    } else {
      const std::optional<JsonValue> source = root.take("source");
      document_.source = source ? source->text() : io::kDefaultScene;
    }
    if (const std::optional<JsonValue> demo = root.take("demo")) document_.demo = read_demo(*demo);
    if (const std::optional<JsonValue> size = root.take("size")) document_.size = picture_size(*size);
    if (std::optional<JsonValue> params = root.take("params")) read_params(*params);
    root.each("views", [this](JsonValue& view) { read_view(view); });
    if (version == 1) {
      overrides_.version1 = read_version1(root, unknown_, document_);
    } else {
      read_edits(root);
    }
    unknown_.note(root);
    if (overrides_.has_edits() || overrides_.version1 || !overrides_.models.empty())
      document_.pending = std::make_shared<const Overrides>(std::move(overrides_));
    return {std::move(document_), unknown_.warnings()};
  }

 private:
  static int read_version(JsonValue& root) {
    if (!root.json.is_object() || !root.json.contains("lucida")) {
      throw Error("not a Lucida project: it has no \"lucida\" key with its version");
    }
    const JsonValue version = root.require("lucida");
    if (!version.is_whole(1, kInfinity)) version.fail("the format's version, a whole number from 1");
    if (version.json.get<double>() > kProjectVersion) {
      throw Error(
          formatted("saved by a newer Lucida: the project is version {}, and this one reads up to version {}",
                    json_excerpt(version.json), kProjectVersion));
    }
    return version.json.get<int>();
  }

  static std::string read_demo(const JsonValue& value) {
    std::vector<std::string> names = {lab::kPathTracer};
    for (const lab::DemoInfo& demo : lab::demos()) names.push_back(demo.name);
    return names[value.choice(names)];
  }

  static ivec2 picture_size(const JsonValue& value) {
    if (!value.json.is_array() || value.json.size() != 2) value.fail("[WIDTH, HEIGHT]");
    try {
      return parse_size(json_excerpt(value.json[0]) + "x" + json_excerpt(value.json[1]));
    } catch (const UsageError& error) {
      throw Error(value.place + ": " + error.what());
    }
  }

  void read_params(JsonValue& value) {
    for (const Param param : lab::all_params()) {
      if (const std::optional<JsonValue> member = value.take(param->key))
        document_.params.set_value(param, member->value(*param));
    }
    unknown_.note(value);
  }

  void read_view(JsonValue& value) {
    std::vector<NamedView>& views = document_.views;
    if (views.size() == kMaxViews) throw Error(formatted("a project may have at most {} views", kMaxViews));
    const std::optional<JsonValue> given = value.take("name");
    const std::string name = free_view_name(views, given ? given->text() : "");
    if (given && name != stripped(given->text())) given->fail("a name that no other view has");
    Params params;
    for (const Param param : view_params()) {
      const std::string key = view_key(*param);
      const std::optional<JsonValue> member =
          key == "eye" || key == "target" ? value.require(key) : value.take(key);
      if (member) params.set_value(param, member->value(*param));
    }
    const render::Settings::Camera& camera = views.emplace_back(current_view(params, name)).camera;
    if (camera.eye == camera.target)
      throw Error(value.place + " has its eye and its target at the same point");
    unknown_.note(value);
  }

  void read_model(JsonValue& value) {
    ModelEntry entry{.deleted = overrides_.models.empty() && value.take_flag("deleted")};
    if (entry.deleted) {
      if (const std::optional<JsonValue> units = value.take("metres_per_unit"))
        entry.metres_per_unit = std::get<double>(units->value({.min = 1e-30}));
    } else {
      const JsonValue source = value.require("source");
      entry.source = source.text();
      if (entry.source.empty() && !overrides_.models.empty()) source.fail("a model's path");
      if (const std::optional<JsonValue> name = value.take("name")) {
        entry.name = name->text();
        if (entry.name.find('/') != std::string::npos) name->fail("a name without \"/\"");
      }
      if (const std::optional<JsonValue> up = value.take("up"))
        entry.up = static_cast<scene::Axis>(up->choice(axis_names()));
      entry.clip = value.take_text("clip");
      entry.after = value.take_index("after");
    }
    unknown_.note(value);
    overrides_.models.push_back(std::move(entry));
  }

  void read_edits(JsonValue& root) {
    root.each("added", [this](JsonValue& value) {
      // One that nothing refers to needs no id, and gets one beyond those that can be given.
      NodeEdit edit{.node = {.added = kMaxId + 1 + static_cast<u32>(overrides_.added.size())}};
      if (const std::optional<JsonValue> id = value.take("id")) {
        edit.node.added = read_id(*id);
        if (!ids_.insert(edit.node.added).second) id->fail("a number that no other node has");
      }
      if (std::optional<JsonValue> copy = value.take("copy")) edit.copy = node_link(*copy);
      edit.copies_subtree = edit.copy && edit.node.added > kMaxId;
      value.each("joints", [&](JsonValue& joint) { edit.joints.push_back(added_link(joint)); });
      if (!edit.copy) edit.label = take_fields(value, "label", scene::label_fields());
      read_changes(value, edit);
      overrides_.added.push_back(std::move(edit));
    });
    root.each("nodes", [this](JsonValue& value) {
      NodeEdit edit;
      edit.node.file = take_node(value);
      edit.deleted = value.take_flag("deleted");
      read_changes(value, edit);
      overrides_.nodes.push_back(std::move(edit));
    });
    root.each("materials", [this](JsonValue& value) {
      overrides_.materials.push_back({take_material(value), value.take_changes(scene::material_fields())});
      unknown_.note(value);
    });
    for (const JsonValue& link : links_) {
      if (!ids_.contains(link.index())) link.fail("the id of an added node");
    }
  }

  void read_changes(JsonValue& value, NodeEdit& edit) {
    if (const std::optional<JsonValue> name = value.take("name")) edit.name = name->text();
    if (std::optional<JsonValue> parent = value.take("parent")) {
      edit.parent.emplace();
      if (parent->json.is_number()) {
        edit.parent->added = added_link(*parent);
      } else if (!parent->json.is_null()) {
        edit.parent->file = node_link(*parent);
      }
    }
    if (const std::optional<JsonValue> matrix = value.take("parent_inverse"))
      edit.parent_inverse = std::make_shared<const glm::dmat4>(read_matrix(*matrix));
    read_pose(value, edit);
    if (const std::optional<JsonValue> hidden = value.take("hidden")) edit.hidden = hidden->boolean();
    if (std::optional<JsonValue> material = value.take("material")) {
      edit.material = material->json.is_object() ? take_material(*material) : Reference{material->text()};
      if (material->json.is_object()) unknown_.note(*material);
    }
    edit.own = take_fields(value, "own", scene::material_fields());
    edit.light = take_fields(value, "light", scene::light_fields());
    unknown_.note(value);
  }

  static void read_pose(JsonValue& value, NodeEdit& edit) {
    const Changes changes = value.take_changes(scene::pose_fields());
    const std::optional<JsonValue> pivot = value.take("pivot");
    scene::Pose pose = changed(scene::Pose{.pivot = pivot ? pivot->point() : glm::dvec3(0),
                                           .world_axes = value.take_flag("world_axes")},
                               scene::pose_fields(), changes);
    if (changes.empty()) return;
    edit.pose = pose;
    edit.centred = !pivot && needs_pivot(pose);
  }

  static glm::dmat4 read_matrix(const JsonValue& value) {
    const auto fits = [](const nlohmann::json& x) {
      return x.is_number() && std::abs(x.get<double>()) < 1e38;
    };
    if (!value.json.is_array() || value.json.size() != 12 || !std::ranges::all_of(value.json, fits))
      value.fail("a list of 12 numbers");
    glm::dmat4 matrix(1);
    for (int i = 0; i < 12; ++i) matrix[i / 3][i % 3] = value.json[i];
    return matrix;
  }

  template <class T>
  std::optional<Changes> take_fields(JsonValue& value, const std::string& key, const Fields<T>& fields) {
    std::optional<JsonValue> member = value.take(key);
    if (!member) return std::nullopt;
    Changes changes = member->take_changes(fields);
    unknown_.note(*member);
    return changes;
  }

  static Reference take_node(JsonValue& value) {
    Reference reference = value.take_reference("path");
    reference.part = value.take_index("part", kNone);
    reference.ambiguous = value.take_flag("ambiguous");
    return reference;
  }

  static Reference take_material(JsonValue& value) {
    Reference reference = value.take_reference("name");
    reference.model = value.take_text("model");
    return reference;
  }

  Reference node_link(JsonValue& value) {
    if (!value.json.is_object()) return {value.text()};
    Reference reference = take_node(value);
    unknown_.note(value);
    return reference;
  }

  static u32 read_id(const JsonValue& value) {
    if (!value.is_whole(0, kMaxId)) value.fail(formatted("a whole number from 0 to {}", kMaxId));
    return value.index();
  }

  u32 added_link(const JsonValue& value) { return read_id(links_.emplace_back(value)); }

  static constexpr u32 kMaxId = 1'000'000'000;

  Document document_;
  Overrides overrides_;
  UnknownKeys unknown_;
  std::set<u32> ids_;
  /// Checked at the end, since they may come before the nodes that they name.
  std::vector<JsonValue> links_;
};

}  // namespace

OpenedDocument parse_project(std::string_view text, const std::filesystem::path& folder) {
  if (text.size() > kMaxProjectBytes)
    throw Error(formatted("a project may be at most {} MB", kMaxProjectBytes >> 20U));
  if (has_utf16_mark(text)) throw Error("the text is UTF-16: save it as UTF-8");
  // The parser would take a zero byte for the end.
  if (text.find('\0') != std::string_view::npos) throw Error("not a Lucida project: it is not text");
  OpenedDocument opened = ProjectReader().read(JsonValue::parse(text));

  change_paths(opened.document, [&folder](const std::string& path) {
    constexpr std::size_t kLongestPath = 4096;
    if (path.size() > kLongestPath || path.find('\0') != std::string::npos ||
        path.find("://") != std::string::npos) {
      throw Error(json_excerpt(path) + " is not a local file");
    }
    return full_path(folder / path).string();
  });
  return opened;
}

}  // namespace lucida::project
