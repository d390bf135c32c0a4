#include "io/mesh/gltf/gltf_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "io/faults.hpp"

namespace graze::detail::gltf {
namespace {

// The modes of a primitive. Lower ones are points and lines.
constexpr std::size_t triangle_list = 4;
constexpr std::size_t triangle_strip = 5;
constexpr std::size_t triangle_fan = 6;

const json& attribute_in(const json& primitive, const std::string& name) {
  return member_of(member_of(primitive, "attributes"), name.c_str());
}

bool has_faces(const json& primitive) {
  return size_in(primitive, "mode", triangle_list) >= triangle_list &&
         !attribute_in(primitive, "POSITION").is_null();
}

class PrimitiveReader {
 public:
  PrimitiveReader(const json& primitive, Accessors& accessors)
      : primitive_(primitive),
        compression_(extension_of(primitive, "KHR_draco_mesh_compression")),
        accessors_(accessors) {
    if (!compression_.is_null()) decompress();
    positions_ = attribute("POSITION", 3);
  }

  void morph(const std::vector<double>& weights) {
    const json& targets = list_in(primitive_, "targets");
    for (std::size_t i = 0; i < std::min(targets.size(), weights.size()); ++i) {
      const json& accessor = member_of(targets[i], "POSITION");
      if (weights[i] == 0 || accessor.is_null()) continue;
      const std::vector<double> moves = accessors_.read(accessor, 3);
      if (moves.size() != positions_.size()) refuse("a morph target has another count of vertices");
      for (std::size_t k = 0; k < moves.size(); ++k) positions_[k] += weights[i] * moves[k];
    }
  }

  /// Moves each vertex to the weighted mean of where its joints would put it.
  void skin(std::span<const NodeTransform> joints) {
    std::vector<Point> sums(vertex_count());
    std::vector<double> totals(vertex_count()), mirrored(vertex_count());
    for (int set = 0; !attribute_in(primitive_, "JOINTS_" + std::to_string(set)).is_null(); ++set) {
      const std::vector<double> indices = attribute("JOINTS_" + std::to_string(set), 4);
      const std::vector<double> weights = attribute("WEIGHTS_" + std::to_string(set), 4);
      if (indices.size() != 4 * vertex_count() || weights.size() != indices.size()) {
        refuse("the joints or weights of a skin have another count of vertices");
      }
      for (std::size_t k = 0; k < weights.size(); ++k) {
        if (weights[k] == 0) continue;
        if (!(indices[k] >= 0 && indices[k] < static_cast<double>(joints.size()))) {
          refuse("the index of a joint is out of range");
        }
        const NodeTransform& joint = joints[static_cast<std::size_t>(indices[k])];
        sums[k / 4] = sums[k / 4] + weights[k] * (joint * position(k / 4));
        totals[k / 4] += weights[k];
        if (joint.mirrors()) mirrored[k / 4] += weights[k];
      }
    }
    for (std::size_t i = 0; i < vertex_count(); ++i) {
      // Rounded weights do not add up to 1. Viewers give a vertex with none to the first joint.
      const Point moved = totals[i] == 0 ? joints[0] * position(i) : sums[i] / totals[i];
      for (std::size_t k = 0; k < 3; ++k) positions_[3 * i + k] = moved[k];
      is_mirrored_.push_back(totals[i] == 0 ? joints[0].mirrors() : 2 * mirrored[i] > totals[i]);
    }
  }

  void append_to(FileMesh& mesh) {
    FileMeshBuilder builder;
    std::vector<std::uint32_t> corners = read_corners();
    builder.reserve(vertex_count(), corners.size() / 3);
    for (std::size_t i = 0; i < vertex_count(); ++i) builder.add_vertex(position(i));
    for (const std::uint32_t corner : corners) checked_index(corner, std::ssize(positions_) / 3);
    // Draco turns a strip into a list.
    const std::size_t mode = draco_ ? triangle_list : size_in(primitive_, "mode", triangle_list);
    if (mode > triangle_fan) refuse(std::to_string(mode) + " is not a mode of a primitive");
    if (corners.size() < 3 || (mode == triangle_list && corners.size() % 3 != 0)) {
      refuse("a count of " + std::to_string(corners.size()) + " corners makes no whole triangles");
    }
    if (mode == triangle_strip) builder.add_strip(corners);
    if (mode == triangle_fan) builder.add_fan(corners);
    for (std::size_t i = 0; mode == triangle_list && i < corners.size(); i += 3) {
      builder.add_face(std::span(corners).subspan(i, 3));
    }

    const FileMesh faces = std::move(builder).finish();
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), faces.vertices.begin(), faces.vertices.end());
    for (auto [a, b, c] : faces.triangles) {
      if (!is_mirrored_.empty() && is_mirrored_[a]) std::swap(b, c);
      mesh.triangles.push_back({first + a, first + b, first + c});
    }
  }

 private:
  std::size_t vertex_count() const { return positions_.size() / 3; }
  Point position(std::size_t i) const {
    return {positions_[3 * i], positions_[3 * i + 1], positions_[3 * i + 2]};
  }

  void decompress() {
    const json& attributes = required_in(compression_, "attributes");
    std::vector<std::size_t> ids;
    for (auto entry = attributes.begin(); entry != attributes.end(); ++entry) {
      const std::string& name = entry.key();
      if (name == "POSITION" || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_")) {
        ids.push_back(size_in(attributes, name.c_str()));
      }
    }
    draco_ = accessors_.decompress(compression_, ids);
  }

  std::vector<double> attribute(const std::string& name, std::size_t width) {
    const json& accessor = required_in(member_of(primitive_, "attributes"), name.c_str());
    if (attribute_in(compression_, name).is_null()) return accessors_.read(accessor, width);
    const std::size_t id = size_in(member_of(compression_, "attributes"), name.c_str());
    return accessors_.read(accessor, width, *draco_, id);
  }

  std::vector<std::uint32_t> read_corners() {
    if (draco_) return std::move(draco_->corners);
    const json& indices = member_of(primitive_, "indices");
    if (!indices.is_null()) return accessors_.read_indices(indices);
    std::vector<std::uint32_t> corners(vertex_count());
    std::iota(corners.begin(), corners.end(), 0);
    return corners;
  }

  const json& primitive_;
  const json& compression_;
  Accessors& accessors_;
  std::optional<DracoMesh> draco_;
  std::vector<double> positions_;
  std::vector<bool> is_mirrored_;  // For each vertex, once it is skinned.
};

}  // namespace

bool has_joints(const json& mesh) {
  const json& primitives = list_in(mesh, "primitives");
  return std::any_of(primitives.begin(), primitives.end(), [](const json& primitive) {
    return has_faces(primitive) && !attribute_in(primitive, "JOINTS_0").is_null();
  });
}

FileMesh decode_mesh(const json& mesh, const Deformation& deformation, Accessors& accessors) {
  FileMesh result;
  for (const json& primitive : list_in(mesh, "primitives")) {
    if (!has_faces(primitive)) continue;
    PrimitiveReader reader(primitive, accessors);
    reader.morph(deformation.morph_weights);
    if (!deformation.joints.empty()) reader.skin(deformation.joints);
    reader.append_to(result);
  }
  return result;
}

}  // namespace graze::detail::gltf
