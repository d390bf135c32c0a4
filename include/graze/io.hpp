#pragma once

// Mesh files, scene files, robot files and files of queries. Link the target graze::io.

#include <filesystem>
#include <string>
#include <vector>

#include "graze/clash_file.hpp"
#include "graze/error.hpp"
#include "graze/mesh.hpp"
#include "graze/query_file.hpp"
#include "graze/robot_file.hpp"
#include "graze/scene_file.hpp"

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

}  // namespace graze
