#pragma once

// Mesh, sensor, scene and robot files, and files of queries. Link the target graze::io.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "graze/clash_file.hpp"
#include "graze/error.hpp"
#include "graze/mesh.hpp"
#include "graze/query_file.hpp"
#include "graze/robot_file.hpp"
#include "graze/scene_file.hpp"
#include "graze/sensor_shapes.hpp"

namespace graze {

/// Reads an OBJ, STL, PLY, OFF, glTF, COLLADA or 3MF file as one mesh. Throws `Error`, with the
/// file's name, the cause and any line number, if the file is unreadable, malformed or has no
/// faces.
TriangleMesh load_mesh(const std::filesystem::path& path);

/// One named object of a file.
struct MeshPart {
  std::string name;   ///< In UTF-8, and distinct within the file.
  TriangleMesh mesh;  ///< Where the file places it.
};

/// Reads a file's named objects, in the file's order. Throws as `load_mesh` does.
std::vector<MeshPart> load_parts(const std::filesystem::path& path);

/// Makes one part of objects that are the faces of one body: they meet rim to rim, close up and
/// face outwards. It takes the place of the first, and is named `first..last`. The rest stay as
/// they are. Throws `Error` for a mesh that `Model` would refuse.
std::vector<MeshPart> join_faces(std::vector<MeshPart> objects);

/// Reads the points of a PLY, PCD or XYZ file, in the file's order and frame. Those that a sensor
/// left as NaN stay in, so that each point keeps its index. Throws `Error`, with the file's name
/// and the cause, if the file is unreadable, malformed or has no points.
std::vector<Vec3> load_points(const std::filesystem::path& path);

/// Reads the occupied cells of an OctoMap, .bt or .ot, whose merged cubes stay merged. With a
/// `size`, it also takes what `load_points` reads, and fills the cells of that size that hold a
/// point. An OctoMap has its own size, and any other is refused. Throws as `load_points` does.
Voxels load_voxels(const std::filesystem::path& path, std::optional<double> size = {});

/// Which function reads a file.
enum class FileContent {
  mesh,    ///< `load_mesh`, which also tells what is wrong with a file that none reads.
  points,  ///< `load_points`: PCD, XYZ, or a PLY file that has no faces.
  voxels,  ///< `load_voxels`: an OctoMap.
};

/// By the file's extension, and for PLY by its header.
FileContent content_of(const std::filesystem::path& path);

}  // namespace graze
