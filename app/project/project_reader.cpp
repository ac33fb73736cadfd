#include <algorithm>
#include <functional>
#include <set>

#include <nlohmann/json.hpp>

#include "app/base/file_bytes.h"
#include "app/base/wording.h"
#include "app/io/builtin/builtin.h"
#include "app/project/fields.h"
#include "app/project/paths.h"
#include "app/project/project_file.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMaxDepth = 32;
constexpr std::size_t kMaxWarnings = 20;

/// Short, on one line, and free of terminal escapes.
std::string excerpt(const Json& json) {
  constexpr std::size_t kLongest = 60;
  const std::string text = json.dump(-1, ' ', true, Json::error_handler_t::replace);
  return text.size() <= kLongest ? text : text.substr(0, kLongest) + "...";
}

bool within(double number, const ParamSpec& spec) { return number >= spec.min && number <= spec.max; }

/// Refuses what the parser would let pass: deep nesting, and a key given twice, which loses a value.
class StructureCheck final : public Json::json_sax_t {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (!keys_.back().insert(name).second) throw Error(formatted("the key {} is given twice", excerpt(name)));
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // It goes "[json.exception.ID] CAUSE; last read: 'ANY BYTES'".
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    throw Error(formatted("not valid JSON: {:.200}", cause.substr(0, cause.find("; last read"))));
  }

 private:
  bool enter() {
    if (keys_.size() == kMaxDepth) throw Error(formatted("nested more than {} levels deep", kMaxDepth));
    keys_.emplace_back();
    return true;
  }
  bool leave() {
    keys_.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> keys_;
};

/// A value and where it is. Taking a member removes it, so the members that are left are the unknown ones.
struct Node {
  Json json;
  std::string place;

  [[noreturn]] void fail(std::string_view wanted) const {
    throw Error(formatted("{} takes {}, not {}", place, wanted, excerpt(json)));
  }

  std::string place_of(std::string_view key) const {
    return formatted("{}{}{}", place, place.empty() ? "" : ".", key);
  }

  std::optional<Node> take(const std::string& key) {
    if (!json.is_object()) fail("an object");
    const auto found = json.find(key);
    if (found == json.end()) return std::nullopt;
    Node member{std::move(*found), place_of(key)};
    json.erase(found);
    return member;
  }

  Node require(const std::string& key) {
    std::optional<Node> member = take(key);
    if (!member) throw Error(place_of(key) + " is missing");
    return std::move(*member);
  }

  /// Calls `read` on each element of a list, if there is one.
  void each(const std::string& key, const std::function<void(Node&)>& read) {
    std::optional<Node> list = take(key);
    if (!list) return;
    if (!list->json.is_array()) list->fail("a list");
    for (std::size_t i = 0; i < list->json.size(); ++i) {
      Node element{std::move(list->json[i]), formatted("{}[{}]", list->place, i)};
      read(element);
    }
  }

  bool is_whole(double min, double max) const {
    if (!json.is_number()) return false;
    const double number = json;
    return number >= min && number <= max && number == std::floor(number);
  }

  u32 index() const {
    if (!is_whole(0, kNone)) fail("a whole number of at least 0");
    return json;
  }

  bool boolean() const {
    if (!json.is_boolean()) fail("true or false");
    return json;
  }

  /// A string, or a list of bytes for text that is not UTF-8.
  std::string text() const {
    if (json.is_string()) return json;
    const auto is_byte = [](const Json& byte) { return byte.is_number_unsigned() && byte.get<u64>() < 256; };
    if (!json.is_array() || !std::ranges::all_of(json, is_byte)) fail("text");
    return std::string(as_text(json.get<Bytes>()));
  }

  vec3 vector(const ParamSpec& spec) const {
    const auto fits = [](const Json& x) { return x.is_number() && std::abs(x.get<double>()) < 1e38; };
    if (json.is_array() && json.size() == 3 && std::ranges::all_of(json, fits)) {
      const vec3 v(json[0].get<float>(), json[1].get<float>(), json[2].get<float>());
      const auto in_range = [&](int i) { return within(json[i], spec) || within(v[i], spec); };
      if (in_range(0) && in_range(1) && in_range(2)) return std::get<vec3>(clamped(spec, v));
    }
    fail("a list of " + accepted(spec));
  }

  ParamValue value(const ParamSpec& spec) const {
    switch (spec.type) {
      case ParamType::kBool:
        return boolean();
      case ParamType::kInt:
        if (is_whole(std::max(spec.min, -9e18), std::min(spec.max, 9e18))) return json.get<std::int64_t>();
        break;
      case ParamType::kFloat:
        if (json.is_number() && within(json, spec)) return json.get<double>();
        break;
      case ParamType::kVec3:
      case ParamType::kColor:
        return vector(spec);
      case ParamType::kChoice:
        if (json.is_string() && std::ranges::count(spec.choices, lower_case(text())) > 0)
          return lower_case(text());
        break;
      case ParamType::kText:
        return text();
    }
    fail(accepted(spec));
  }
};

class Reader {
 public:
  OpenedDocument read(Node root) {
    check_version(root);
    Document& document = opened_.document;
    const std::optional<Node> source = root.take("source");
    document.source = source ? source->text() : kDefaultScene;
    if (const std::optional<Node> demo = root.take("demo")) document.demo = demo_name(*demo);
    if (const std::optional<Node> size = root.take("size")) document.size = picture_size(*size);
    if (std::optional<Node> params = root.take("params")) read_params(*params);
    root.each("objects", [this](Node& node) { read_object(node); });
    root.each("materials", [&](Node& node) {
      document.edits.materials.push_back({reference(node), changes(node, material_fields())});
      report_rest(node);
    });
    root.each("lights", [&](Node& node) {
      document.edits.lights.push_back(
          {reference(node), changes(node, light_fields()), flag(node, "removed")});
      report_rest(node);
    });
    root.each("added_lights", [&](Node& node) {
      const std::optional<Node> name = node.take("name");
      document.edits.added_lights.push_back(
          {name ? name->text() : "light", changed(Light{}, light_fields(), changes(node, light_fields()))});
      report_rest(node);
    });
    report_rest(root);
    if (unknown_ > kMaxWarnings)
      opened_.warnings.push_back("and " + counted(unknown_ - kMaxWarnings, "more unknown key"));
    return std::move(opened_);
  }

 private:
  static void check_version(Node& root) {
    if (!root.json.is_object() || !root.json.contains("lucida")) {
      throw Error("not a Lucida project: it has no \"lucida\" key with its version");
    }
    const Node version = root.require("lucida");
    if (!version.is_whole(1, kInfinity)) version.fail("the format's version, a whole number from 1");
    if (version.json.get<double>() > kProjectVersion) {
      throw Error(
          formatted("saved by a newer Lucida: the project is version {}, and this one reads up to version {}",
                    excerpt(version.json), kProjectVersion));
    }
  }

  static std::string demo_name(const Node& node) {
    ParamSpec spec{.type = ParamType::kChoice};
    for (const DemoInfo* demo : demo_choices()) spec.choices.push_back(lucida::demo_name(demo));
    return std::get<std::string>(node.value(spec));
  }

  static ivec2 picture_size(const Node& node) {
    if (!node.json.is_array() || node.json.size() != 2) node.fail("[WIDTH, HEIGHT]");
    try {
      return parse_size(excerpt(node.json[0]) + "x" + excerpt(node.json[1]));
    } catch (const UsageError& error) {
      throw Error(node.place + ": " + error.what());
    }
  }

  static bool flag(Node& node, const std::string& key) {
    const std::optional<Node> member = node.take(key);
    return member && member->boolean();
  }

  static Reference reference(Node& node) {
    const auto number = [&node](const std::string& key) {
      const std::optional<Node> member = node.take(key);
      return member ? member->index() : 0;
    };
    return {node.require("name").text(), number("occurrence"), number("index"), number("among")};
  }

  template <class T>
  static Changes changes(Node& node, const std::vector<Field<T>>& fields) {
    Changes found;
    for (const Field<T>& field : fields) {
      if (const std::optional<Node> member = node.take(field.spec.key))
        found[field.spec.key] = member->value(field.spec);
    }
    return found;
  }

  void report_rest(const Node& node) {
    for (const auto& [key, value] : node.json.items()) {
      if (++unknown_ > kMaxWarnings) continue;
      opened_.warnings.push_back(formatted("unknown key {}{} is ignored, and saving will leave it out",
                                           excerpt(key), node.place.empty() ? "" : " in " + node.place));
    }
  }

  void read_params(Node& node) {
    Params& params = opened_.document.params;
    for (const Param param : all_params()) {
      if (const std::optional<Node> member = node.take(param->key))
        params.set_value(param, member->value(*param));
    }
    report_rest(node);
  }

  void read_part(Node& node, ObjectEdit& edit) {
    const std::optional<Node> number = node.take("part");
    const auto [entry, is_new] = edit.parts.try_emplace(number ? number->index() : 0);
    if (!is_new) throw Error(formatted("{} is a second edit of part {}", node.place, entry->first));
    if (std::optional<Node> material = node.take("material")) {
      entry->second.material = reference(*material);
      report_rest(*material);
    }
    if (std::optional<Node> own = node.take("own")) {
      entry->second.own = changes(*own, material_fields());
      report_rest(*own);
    }
    report_rest(node);
  }

  void read_object(Node& node) {
    ObjectEdit edit{.object = reference(node),
                    .pose = changed(Pose{}, pose_fields(), changes(node, pose_fields())),
                    .hidden = flag(node, "hidden")};
    if (const std::optional<Node> pivot = node.take("pivot")) {
      edit.pivot = pivot->vector({.type = ParamType::kVec3, .default_value = vec3(0)});
    }
    node.each("parts", [&](Node& part) { read_part(part, edit); });
    report_rest(node);
    opened_.document.edits.objects.push_back(std::move(edit));
  }

  OpenedDocument opened_;
  std::size_t unknown_ = 0;
};

}  // namespace

OpenedDocument parse_project(std::string_view text, const std::filesystem::path& folder) {
  if (text.size() > kMaxProjectBytes)
    throw Error(formatted("a project may be at most {} MB", kMaxProjectBytes >> 20U));
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw Error("the text is UTF-16: save it as UTF-8");
  // The parser would take a zero byte for the end.
  if (text.find('\0') != std::string_view::npos) throw Error("not a Lucida project: it is not text");
  StructureCheck check;
  Json::sax_parse(text, &check);
  OpenedDocument opened = Reader().read({Json::parse(text), ""});

  change_paths(opened.document, [&folder](const std::string& path) {
    constexpr std::size_t kLongestPath = 4096;
    if (path.size() > kLongestPath || path.find('\0') != std::string::npos ||
        path.find("://") != std::string::npos) {
      throw Error(excerpt(path) + " is not a local file");
    }
    return full_path(folder / path).string();
  });
  return opened;
}

}  // namespace lucida
