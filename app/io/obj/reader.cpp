#include "app/io/obj/reader.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>

#include "app/base/text.h"
#include "app/base/wording.h"
#include "app/io/obj/geometry.h"
#include "app/io/obj/libraries.h"
#include "app/io/phong/opacity.h"
#include "app/io/points/splats.h"
#include "app/io/prepare/mesh_ops.h"
#include "app/io/prepare/recentre.h"
#include "app/io/reading/damage.h"
#include "app/io/reading/text.h"

namespace lucida::io::obj {
namespace {

/// For a file that asks for smoothing with "s": groups are not told apart, so sharp corners must stay sharp.
constexpr float kSmoothingGroupCrease = 65;

constexpr auto kHarmless = std::to_array<std::string_view>(
    {"vp", "mg", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "usemap", "maplib"});
constexpr auto kFreeForm =
    std::to_array<std::string_view>({"cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim",
                                     "hole", "scrv", "sp", "end", "con", "ctech", "stech"});
constexpr const char* kFreeFormAdvice =
    "free-form curves and surfaces (cstype) are not read. Export the model as a polygon mesh";

/// The faces of one group that have one material.
struct Part {
  u32 node = 0;
  u32 material = 0;
  Faces faces;
  bool with_colors = false;
};

class Reader {
 public:
  Reader(std::string_view text, Loading& loading)
      : loading_(loading), lines_(text, &loading), group_(loading.path().stem().string()) {
    warn_of_zeros(text, "the file", asset_);
  }

  void parse() {
    std::string joined;
    for (std::string_view line = lines_.next(); !line.empty(); line = lines_.next()) {
      if (line.starts_with('#')) continue;
      if (line.ends_with('\\')) {
        joined.append(line.substr(0, line.size() - 1)).push_back(' ');
        continue;
      }
      read_statement(joined.empty() ? line : joined.append(line));
      joined.clear();
    }
    if (!joined.empty()) read_statement(joined);
  }

  Asset build() {
    if (has_free_form_ && parts_.empty() && clouds_.empty()) throw Error(kFreeFormAdvice);
    auto [positions, offset] = recentred(points_.size(), [this](std::size_t i) { return points_[i]; });
    vertices_.positions = std::move(positions);
    points_ = std::vector<glm::dvec3>();
    if (!vertices_.colors.empty()) vertices_.colors.resize(vertices_.positions.size(), vec4(0));
    decode_display_colors(vertices_.colors, 1);

    ImageQueue images(loading_);
    std::map<u32, PhongMaterial> described;
    for (const auto& [name, number] : material_numbers_) described[number] = libraries_.find(name);
    std::set<PhongMaterial*> used;
    for (const Part& part : parts_) used.insert(&described[part.material]);
    for (const auto& [material, rows] : clouds_) used.insert(&described[material]);
    correct_opacity(std::vector(used.begin(), used.end()), asset_);
    std::map<std::pair<u32, bool>, u32> added;
    const auto material_for = [&](u32 number, bool with_colors) {
      const auto [entry, is_new] = added.try_emplace({number, with_colors});
      if (is_new) entry->second = add_material(described[number], with_colors, images, asset_);
      return entry->second;
    };
    for (Part& part : parts_) {
      // Beside a texture, vertex colours are masks or a coarser copy of it.
      part.with_colors = !described[part.material].diffuse_map && part.faces.has_colors(vertices_);
      asset_.primitives.push_back({.node = part.node,
                                   .mesh = static_cast<u32>(asset_.primitives.size()),
                                   .material = material_for(part.material, part.with_colors),
                                   .offset = offset});
    }
    asset_.meshes.resize(parts_.size());
    const std::vector<u32> clouds = add_clouds(offset, material_for);
    images.decode_into(asset_, [&](std::size_t i, kernels::Mesh& mesh) {
      if (i >= parts_.size()) return;
      mesh = parts_[i].faces.take_mesh(vertices_, parts_[i].with_colors);
      smooth_and_weld(mesh, crease_, loading_);
    });
    points::splat_clouds(asset_, clouds, loading_);
    return std::move(asset_);
  }

 private:
  /// Adds a node for each material that has points, after the faces' nodes. Returns their meshes.
  template <class MaterialFor>
  std::vector<u32> add_clouds(const glm::dvec3& offset, const MaterialFor& material_for) {
    if (parts_.empty() && clouds_.empty() && !has_lines_ && !vertices_.positions.empty()) {
      if (!vertices_.uvs.empty()) warn(asset_, "the file has UVs but no faces, so it may be cut short");
      points::check_point_count(vertices_.positions.size());
      std::vector<u32>& all = clouds_[material_];
      all.resize(vertices_.positions.size());
      std::iota(all.begin(), all.end(), 0);
    }
    std::vector<u32> meshes;
    for (const auto& [material, rows] : clouds_) {
      loading_.add_instances(1);
      kernels::Mesh cloud = vertices_.cloud(rows);
      meshes.push_back(static_cast<u32>(asset_.meshes.size()));
      asset_.primitives.push_back({.node = static_cast<u32>(asset_.nodes.size()),
                                   .mesh = meshes.back(),
                                   .material = material_for(material, !cloud.colors.empty()),
                                   .offset = offset});
      asset_.nodes.push_back({"points"});
      asset_.meshes.push_back(std::move(cloud));
    }
    return meshes;
  }

  void read_points(std::string_view text) {
    for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
      points::check_point_count(++point_count_);
      clouds_[material_].push_back(read_corner(word).x);
    }
  }

  void read_statement(std::string_view text) {
    const std::string key = lower_case(take_word(text));
    const std::string_view numbers = text.substr(0, text.find('#'));
    if (key == "v") {
      read_position(numbers);
    } else if (key == "vt") {
      const vec3 uv = read_attribute(numbers, 1);
      vertices_.uvs.emplace_back(uv.x, 1 - uv.y);
    } else if (key == "vn") {
      vertices_.normals.push_back(read_attribute(numbers, 3));
    } else if (key == "f" || key == "fo") {
      read_face(numbers);
    } else if (key == "o" || key == "g") {
      group_ = text.empty() ? "default" : short_name(text);
      part_ = kNone;
    } else if (key == "usemtl") {
      material_ = material_numbers_.try_emplace(std::string(text), material_numbers_.size()).first->second;
      part_ = kNone;
    } else if (key == "mtllib") {
      libraries_.add(text);
    } else if (key == "s") {
      const std::string group = lower_case(stripped(numbers));
      const bool off = group == "off" || group == "0";
      if (crease_ != kSmoothingGroupCrease) crease_ = off ? 0 : kSmoothingGroupCrease;
    } else if (key == "p") {
      read_points(numbers);
    } else if (key == "l") {
      has_lines_ = true;
      warn(asset_, "lines are not drawn");
    } else if (std::ranges::count(kFreeForm, key) > 0) {
      has_free_form_ = true;
      warn(asset_, kFreeFormAdvice);
    } else if (std::ranges::find(kHarmless, key) == kHarmless.end() && !met_unknown_) {
      met_unknown_ = true;
      warn(asset_, "unknown statements were ignored, the first being " + in_quotes(key));
    }
  }

  void read_position(std::string_view text) {
    const auto number = [this](std::string_view word) { return static_cast<float>(lines_.number(word)); };
    glm::dvec3& point = points_.emplace_back();
    for (int axis = 0; axis < 3; ++axis) point[axis] = lines_.number(take_word(text));
    // After a position come a weight, which only curves use, or a colour.
    const std::array more{take_word(text), take_word(text), take_word(text)};
    if (more[2].empty()) return;
    vertices_.colors.resize(points_.size(), vec4(0));
    vertices_.colors.back() = {number(more[0]), number(more[1]), number(more[2]), 1};
  }

  /// Exporters do write "nan" for the normals and UVs of degenerate faces.
  vec3 read_attribute(std::string_view text, int required) {
    vec3 value(0);
    for (int c = 0; c < 3 && (c < required || !text.empty()); ++c) {
      const std::string_view word = take_word(text);
      if (word.empty()) lines_.fail("a number is missing");
      if (const std::optional<double> number = to_number(word)) {
        value[c] = static_cast<float>(*number);
      } else {
        warn(asset_, "some normals or texture coordinates are not numbers, and were replaced");
      }
    }
    return value;
  }

  void read_face(std::string_view text) {
    corners_.clear();
    for (std::string_view word = take_word(text); !word.empty(); word = take_word(text))
      corners_.push_back(read_corner(word));
    if (corners_.size() < 3) lines_.fail("a face needs at least three corners");
    loading_.add_triangles(corners_.size() - 2);
    split_face();
    if (part_ == kNone) part_ = current_part();
    for (const uvec3 t : pieces_) parts_[part_].faces.add({corners_[t.x], corners_[t.y], corners_[t.z]});
  }

  /// The offset is not known yet, so the face is measured from its own first corner.
  void split_face() {
    polygon_.resize(corners_.size());
    std::iota(polygon_.begin(), polygon_.end(), 0);
    outline_.resize(corners_.size());
    for (std::size_t i = 0; corners_.size() > 3 && i < corners_.size(); ++i)
      outline_[i] = points_[corners_[i].x] - points_[corners_[0].x];
    triangulate(outline_, polygon_, pieces_);
  }

  u32 current_part() {
    const auto [group, is_new_group] = group_numbers_.try_emplace(group_, asset_.nodes.size());
    if (is_new_group) asset_.nodes.push_back({group_});
    const auto [part, is_new_part] = part_numbers_.try_emplace({group->second, material_}, parts_.size());
    if (is_new_part) {
      loading_.add_instances(1);
      parts_.push_back({group->second, material_});
    }
    return part->second;
  }

  /// "position/uv/normal", where the last two may be left out and a negative index counts back.
  uvec3 read_corner(const std::string_view word) const {
    constexpr std::array kNames = {"vertex", "texture coordinate", "normal"};
    const std::array counts = {std::ssize(points_), std::ssize(vertices_.uvs), std::ssize(vertices_.normals)};
    uvec3 corner(kNone);
    std::string_view rest = word;
    for (int kind = 0; kind < 3 && !rest.empty(); ++kind) {
      const std::string_view field = rest.substr(0, rest.find('/'));
      rest.remove_prefix(std::min(rest.size(), field.size() + 1));
      // Some exporters index attributes that they never write.
      if (kind > 0 && (field.empty() || counts[kind] == 0)) continue;
      std::int64_t index = 0;
      const char* end = field.data() + field.size();
      if (std::from_chars(field.data(), end, index).ptr != end)
        lines_.fail(in_quotes(word) + " is not a face's corner");
      if (index < 0) index += counts[kind] + 1;
      if (index < 1 || index > counts[kind])
        lines_.fail(std::string("there is no ") + kNames[kind] + " " + short_name(field) +
                    " before this face");
      corner[kind] = static_cast<u32>(index - 1);
    }
    return corner;
  }

  Loading& loading_;
  Lines lines_;
  Asset asset_;
  Libraries libraries_{loading_, asset_};
  /// The positions, until build() rounds them.
  std::vector<glm::dvec3> points_;
  Vertices vertices_;
  std::vector<Part> parts_;
  /// By material: the positions that "p" lists.
  std::map<u32, std::vector<u32>> clouds_;
  u64 point_count_ = 0;
  std::map<std::string, u32> group_numbers_;
  std::map<std::pair<u32, u32>, u32> part_numbers_;
  std::map<std::string, u32> material_numbers_{{"", 0}};

  std::string group_;
  u32 material_ = 0;
  /// kNone until the next face, after a change of group or material.
  u32 part_ = kNone;
  float crease_ = kDefaultCrease;
  bool met_unknown_ = false;
  bool has_lines_ = false;
  bool has_free_form_ = false;

  /// The face being read.
  std::vector<uvec3> corners_;
  std::vector<vec3> outline_;
  std::vector<u32> polygon_;
  std::vector<uvec3> pieces_;
};

}  // namespace

Asset read(Bytes file, Loading& loading) {
  Reader reader(as_utf8(file), loading);
  reader.parse();
  file = Bytes();
  return reader.build();
}

}  // namespace lucida::io::obj
