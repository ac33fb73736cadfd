#include "app/io/threemf/properties.h"

#include <charconv>

#include "app/base/wording.h"
#include "app/io/reading/text.h"
#include "kernels/core/color.h"

namespace lucida::io::threemf {
namespace {

/// Bounds the work for each triangle. Files have two or three.
constexpr std::size_t kMostMembers = 64;

vec4 read_color(const Tag& tag, std::string_view attribute) {
  if (tag.text(attribute).empty()) return {0.8F, 0.8F, 0.8F, 1};
  const std::optional<vec4> color = parse_color(tag.text(attribute));
  if (!color) tag.fail(attribute, "a colour such as #FF8000");
  return *color;
}

kernels::Wrap read_wrap(std::string_view style) {
  if (style == "mirror") return kernels::Wrap::kMirror;
  return style == "clamp" || style == "none" ? kernels::Wrap::kClamp : kernels::Wrap::kRepeat;
}

/// Folds `layer` into the top one where a single colour and texture can stand for both.
void lay_over(std::vector<Layer>& layers, const Layer& layer, bool multiplies) {
  Layer& top = layers.back();
  if (multiplies && (layer.texture == nullptr || top.texture == nullptr)) {
    for (Layer& below : layers) below.color *= vec4(vec3(layer.color), 1);
    if (layer.texture == nullptr) return;
    top.texture = layer.texture;
    top.uv = layer.uv;
  } else if (layers.size() == 1 && layer.texture == nullptr && top.texture == nullptr) {
    top.color = mix(top.color, vec4(vec3(layer.color), 1), layer.color.w);
  } else {
    layers.push_back(layer);
  }
}

}  // namespace

std::optional<vec4> parse_color(std::string_view text) {
  u32 bits = 0;
  const char* end = text.data() + text.size();
  if ((text.size() != 7 && text.size() != 9) || text[0] != '#' ||
      std::from_chars(text.data() + 1, end, bits, 16).ptr != end)
    return std::nullopt;
  if (text.size() == 7) bits = bits << 8U | 255U;
  const auto byte = [bits](u32 shift) { return static_cast<float>(bits >> shift & 255U) / 255; };
  return vec4(srgb_to_linear(byte(24)), srgb_to_linear(byte(16)), srgb_to_linear(byte(8)), byte(0));
}

void Properties::read_resource(const Tag& tag) {
  using enum Group::Kind;
  static const std::map<std::string_view, Group::Kind> kinds = {
      {"basematerials", kBase},         {"colorgroup", kColors},
      {"texture2dgroup", kCoordinates}, {"compositematerials", kComposites},
      {"multiproperties", kMulti},      {"pbmetallicdisplayproperties", kFinishes}};
  open_ = nullptr;
  if (tag.name == "texture2d") {
    textures_[tag.index("id")] = {std::string(tag.text("path")), read_wrap(tag.text("tilestyleu")),
                                  read_wrap(tag.text("tilestylev")), tag.text("filter") == "nearest"};
  }
  const auto kind = kinds.find(tag.name);
  if (kind == kinds.end()) return;
  Group group{.kind = kind->second,
              .finishes = tag.index("displaypropertiesid", kNone),
              .source = tag.index(kind->second == kCoordinates ? "texid" : "matid", kNone),
              .members = tag.indices(kind->second == kMulti ? "pids" : "matindices")};
  if (group.members.size() > kMostMembers)
    throw Error("a mixture has more than the limit of " + counted(kMostMembers, "member"));
  for (std::string_view methods = tag.text("blendmethods"); !methods.empty();)
    group.multiplies.push_back(take_word(methods) == "multiply");
  group.multiplies.resize(group.members.size());
  open_ = &(groups_[tag.index("id")] = std::move(group));
}

void Properties::read(const Tag& tag) {
  if (tag.parent == "resources") return read_resource(tag);
  if (open_ == nullptr) return;
  if (tag.name == "base") {
    // Some exporters write an alpha of 0 for every colour.
    const vec4 color = read_color(tag, "displaycolor");
    open_->values.emplace_back(vec3(color), color.w > 0 ? color.w : 1);
    open_->names.resize(open_->values.size(), short_name(tag.text("name")));
  } else if (tag.name == "color") {
    open_->values.push_back(read_color(tag, "color"));
  } else if (tag.name == "tex2coord") {
    open_->values.emplace_back(tag.number("u"), 1 - tag.number("v"), 0, 0);
  } else if (tag.name == "pbmetallic") {
    open_->values.emplace_back(tag.number("metallicness", 0), tag.number("roughness", 1), 0, 0);
  } else if (tag.name == "composite") {
    open_->shares.push_back(tag.numbers("values"));
  } else if (tag.name == "multi") {
    open_->choices.push_back(tag.indices("pindices"));
  }
}

const Properties::Group* Properties::find(u32 group) const {
  const auto found = groups_.find(group);
  return found == groups_.end() ? nullptr : &found->second;
}

std::optional<vec4> Properties::mixture(const Group& composites, u32 entry) const {
  const Group* bases = find(composites.source);
  if (bases == nullptr || entry >= composites.shares.size() || composites.members.empty())
    return std::nullopt;
  const std::vector<double>& shares = composites.shares[entry];
  glm::dvec4 sum(0);
  double total = 0;
  for (std::size_t i = 0; i < composites.members.size(); ++i) {
    if (composites.members[i] >= bases->values.size()) return std::nullopt;
    // Shares that are all 0 count as equal.
    const double share = std::max(i < shares.size() ? shares[i] : 0, 1e-30);
    sum += share * glm::dvec4(bases->values[composites.members[i]]);
    total += share;
  }
  return vec4(sum / total);
}

std::optional<Layer> Properties::layer(u32 group, u32 entry) const {
  using enum Group::Kind;
  const Group* found = find(group);
  if (found == nullptr) return std::nullopt;
  Layer result;
  if (const Group* finishes = find(found->finishes);
      finishes != nullptr && finishes->kind == kFinishes && entry < finishes->values.size())
    result.finish = clamp(vec2(finishes->values[entry]), 0.0F, 1.0F);

  if (found->kind == kComposites) {
    const std::optional<vec4> color = mixture(*found, entry);
    if (!color) return std::nullopt;
    result.color = *color;
  } else if (entry >= found->values.size() || found->kind == kFinishes) {
    return std::nullopt;
  } else if (found->kind == kCoordinates) {
    const auto texture = textures_.find(found->source);
    if (texture == textures_.end()) return std::nullopt;
    result.texture = &texture->second;
    result.uv = found->values[entry];
  } else {
    result.color = found->values[entry];
    if (entry < found->names.size()) result.name = found->names[entry];
  }
  return result;
}

std::vector<Layer> Properties::layers(u32 group, u32 entry) const {
  const Group* found = find(group);
  if (found == nullptr) return {};
  const bool multi = found->kind == Group::Kind::kMulti;
  if (multi && entry >= found->choices.size()) return {};
  using Indices = std::span<const u32>;
  const Indices members = multi ? Indices(found->members) : Indices(&group, 1);
  const Indices choices = multi ? Indices(found->choices[entry]) : Indices(&entry, 1);

  std::vector<Layer> stack;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const std::optional<Layer> next = layer(members[i], i < choices.size() ? choices[i] : 0);
    if (!next) return {};
    if (i > 0) {
      lay_over(stack, *next, found->multiplies[i - 1]);
      continue;
    }
    stack.push_back(*next);
    // Only a material can be translucent, and a layer that multiplies one hides it.
    const Group::Kind kind = find(members[0])->kind;
    if (kind == Group::Kind::kColors || kind == Group::Kind::kCoordinates) {
      stack[0].color.w = 1;
    } else if (multi && found->multiplies[0]) {
      stack[0].color = vec4(1);
    }
  }
  return stack;
}

}  // namespace lucida::io::threemf
