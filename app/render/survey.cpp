#include "app/render/survey.h"

#include <array>

#include "kernels/core/hash.h"

namespace lucida::render {
namespace {

constexpr u64 kSurveyedTriangles = 60000;
/// A mesh of no more than this is taken whole, since walls and floors have few triangles.
constexpr std::size_t kFewTriangles = 256;

/// What stands on a floor is so many times taller than that is thick. A circuit board's parts are not.
constexpr float kFloorThinness = 15;

class Surveyor {
 public:
  explicit Surveyor(const scene::PosedScene& posed)
      : posed_(posed),
        stride_(posed.triangles() / kSurveyedTriangles + 1),
        whole_(posed.scene().nodes.size() * kFewTriangles < 4 * kSurveyedTriangles ? kFewTriangles : 0),
        survey_{.bounds = posed.bounds()} {}

  void add(Id<scene::Node> id, const scene::SphereInstance& sphere) {
    constexpr int kPoints = 64;
    const glm::mat4 world(posed_.world(id));
    if (max_component(posed_.scene().materials[sphere.material].material.emission) <= 0)
      standing_.grow(posed_.bounds(id));
    for (int i = 0; i < kPoints; ++i)
      survey_.points.push_back(vec3(world[3]) + sphere.radius * length(vec3(world[0])) *
                                                    sample_cap(lattice_point(i, kPoints), 2));
  }

  void add(Id<scene::Node> id, const scene::MeshInstance& instance) {
    const kernels::Mesh& mesh = posed_.scene().meshes[instance.mesh];
    const std::vector<vec3> deformed =
        posed_.deforms(id) ? deformed_positions(mesh, posed_.deformation(id)) : std::vector<vec3>();
    const std::vector<vec3>& positions = deformed.empty() ? mesh.positions : deformed;
    const glm::dmat4 world = posed_.world(id);
    const kernels::Material& material = posed_.scene().materials[instance.material].material;
    const bool patterned = material.has_map(kernels::kBaseColorMap) || !mesh.colors.empty();
    const double paleness = -max_component(-material.base_color) * (patterned ? 0.3 : 1);
    const Bounds box = posed_.bounds(id);
    const bool floor = is_floor(box);
    if (floor) floor_.grow(box);
    const bool stands = !floor && max_component(material.emission) <= 0;
    if (stands) standing_.grow(box);
    const std::size_t stride = mesh.triangles.size() <= whole_ ? 1 : stride_;
    const double weight = std::copysign(0.5 * static_cast<double>(stride), determinant(glm::dmat3(world)));
    for (std::size_t first = 0; first < mesh.triangles.size(); first += stride) {
      // A fixed step could keep in time with the rows of a grid.
      const std::size_t i = first + hash32(id.index, static_cast<u32>(first)) % stride;
      if (i >= mesh.triangles.size()) break;
      const auto corner = [&](int n) {
        return glm::dvec3(world * glm::dvec4(positions[mesh.triangles[i][n]], 1));
      };
      const std::array corners = {corner(0), corner(1), corner(2)};
      survey_.points.insert(survey_.points.end(), corners.begin(), corners.end());
      const glm::dvec3 area = weight * cross(corners[1] - corners[0], corners[2] - corners[0]);
      facing_ += area;
      area_ += length(area);
      paleness_ += paleness * length(area);
      if (!material.cull_back_faces || floor) continue;
      enclosed_ += dot(corners[0] - glm::dvec3(survey_.bounds.centre()), area) / 3;
      single_facing_ += area;
    }
  }

  Survey finish() {
    const glm::dvec3 extent = survey_.bounds.extent();
    const glm::dvec3 middle = survey_.bounds.centre();
    if (area_ > 0) {
      survey_.facing = facing_ / area_;
      survey_.paleness = static_cast<float>(paleness_ / area_);
    }
    survey_.has_floor = !floor_.empty() && !standing_.empty() &&
                        standing_.extent().y > kFloorThinness * floor_.extent().y &&
                        standing_.extent().x * standing_.extent().z < 0.2 * extent.x * extent.z;
    if (survey_.has_floor) {
      const vec3 margin(0.01F * standing_.radius());
      std::erase_if(survey_.points,
                    [&](vec3 p) { return clamp(p, standing_.lo - margin, standing_.hi + margin) != p; });
      survey_.bounds = standing_;
      survey_.facing = vec3(0);
    }
    // Faces that look inwards enclose a negative volume.
    const glm::dvec3 inner = survey_.bounds.extent();
    const double volume = inner.x * inner.y * inner.z;
    const double enclosed = enclosed_ + dot(middle - glm::dvec3(survey_.bounds.centre()), single_facing_) / 3;
    survey_.is_room = volume > 1e-3 * std::pow(survey_.bounds.radius(), 3) && enclosed < -0.08 * volume;
    return std::move(survey_);
  }

 private:
  bool is_floor(const Bounds& box) const {
    const vec3 whole = survey_.bounds.extent();
    const vec3 own = box.extent();
    return own.x > 0.9F * whole.x && own.z > 0.9F * whole.z &&
           box.hi.y - survey_.bounds.lo.y < 0.01F * std::min(own.x, own.z);
  }

  const scene::PosedScene& posed_;
  std::size_t stride_;
  std::size_t whole_;
  Survey survey_;
  glm::dvec3 facing_{0};
  double area_ = 0;
  double paleness_ = 0;
  Bounds floor_;
  /// Of all but floors and lamps.
  Bounds standing_;
  /// Of the single-sided faces but the floor: their signed volume about the scene's centre, and their summed
  /// areas.
  double enclosed_ = 0;
  glm::dvec3 single_facing_{0};
};

}  // namespace

Survey survey(const scene::PosedScene& posed) {
  Surveyor surveyor(posed);
  posed.scene().nodes.for_each([&](Id<scene::Node> id, const scene::Node& node) {
    if (!posed.visible(id)) return;
    if (const auto* mesh = std::get_if<scene::MeshInstance>(&node.content)) surveyor.add(id, *mesh);
    if (const auto* sphere = std::get_if<scene::SphereInstance>(&node.content)) surveyor.add(id, *sphere);
  });
  return surveyor.finish();
}

}  // namespace lucida::render
