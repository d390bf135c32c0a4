#include <algorithm>
#include <new>
#include <sstream>

#include "base/public_types.hpp"
#include "graze/io.hpp"
#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/file_bytes.hpp"
#include "io/mesh/readers.hpp"
#include "io/sensor/readers.hpp"

namespace graze {
namespace detail {
namespace {

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

/// Runs `read`, with the file's name on any error.
template <class Read>
auto with_file_name(const std::filesystem::path& path, const Read& read) {
  return with_place([&] { return path.string(); },
                    [&] {
                      try {
                        if (regular_file_size(path) == 0) refuse("the file is empty");
                        return read();
                      } catch (const std::bad_alloc&) {
                        refuse("out of memory while reading it", ErrorCode::limit_exceeded);
                      }
                    });
}

std::vector<Vec3> read_point_file(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  const auto read = extension == ".pcd"   ? read_pcd
                    : extension == ".xyz" ? read_xyz
                    : extension == ".ply" ? read_ply_points
                                          : nullptr;
  if (read == nullptr)
    refuse("points are read from .ply, .pcd and .xyz files", ErrorCode::unsupported);
  const std::vector<Point> points = read(file_bytes(path));
  if (points.empty()) refuse("the file has no points");
  std::vector<Vec3> copy(points.size());
  std::ranges::transform(points, copy.begin(), to_vec3);
  return copy;
}

Voxels read_voxel_file(const std::filesystem::path& path, std::optional<double> size) {
  if (content_of(path) != FileContent::voxels) {
    const std::vector<Vec3> points = read_point_file(path);
    if (!size) refuse("a point cloud needs a size to become voxels", ErrorCode::invalid_argument);
    return Voxels::from_points(*size, points);
  }
  const Voxels map = read_octomap(file_bytes(path));
  // The header has the size to six digits.
  if (size && !(std::abs(*size - map.size()) <= 1e-5 * map.size())) {
    std::ostringstream message;
    message << "the map's cells have the size " << map.size() << ", not " << *size;
    refuse(message.str(), ErrorCode::invalid_argument);
  }
  return map;
}

bool is_ply_without_faces(const std::filesystem::path& path) {
  try {
    constexpr std::size_t longest_header = 1 << 16;
    return declares_only_points(file_bytes(path, longest_header));
  } catch (const Error&) {
    return false;  // The reader of meshes finds the fault again.
  }
}

}  // namespace
}  // namespace detail

std::vector<Vec3> load_points(const std::filesystem::path& path) {
  return detail::with_file_name(path, [&] { return detail::read_point_file(path); });
}

Voxels load_voxels(const std::filesystem::path& path, std::optional<double> size) {
  return detail::with_file_name(path, [&] { return detail::read_voxel_file(path, size); });
}

FileContent content_of(const std::filesystem::path& path) {
  const std::string extension = detail::extension_of(path);
  if (extension == ".bt" || extension == ".ot") return FileContent::voxels;
  const bool has_points = extension == ".pcd" || extension == ".xyz" ||
                          (extension == ".ply" && detail::is_ply_without_faces(path));
  return has_points ? FileContent::points : FileContent::mesh;
}

}  // namespace graze
