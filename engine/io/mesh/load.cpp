#include <map>
#include <new>
#include <utility>

#include "graze/io.hpp"
#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/file_bytes.hpp"
#include "io/mesh/readers.hpp"

namespace graze {
namespace detail {
namespace {

/// Reads a file, unless its header shows it to be past the limit. Such a file has gigabytes.
std::string counted_file_bytes(const std::filesystem::path& path,
                               std::size_t (*declared_faces)(std::string_view, std::size_t)) {
  if (const std::size_t size = regular_file_size(path); size > max_triangles) {
    std::size_t faces = 0;
    try {
      faces = declared_faces(file_bytes(path, 1 << 16), size);
    } catch (const Error&) {
      return file_bytes(path);  // The reader finds any true fault again, and knows its line.
    }
    check_triangle_count(faces);
  }
  return file_bytes(path);
}

std::string advice_on_extension(const std::string& extension) {
  if (extension == ".step" || extension == ".stp" || extension == ".iges" || extension == ".igs") {
    return "STEP and IGES hold curved surfaces, not a mesh: export the parts as glTF with FreeCAD";
  }
  if (extension == ".ifc" || extension == ".ifczip") {
    return "IFC is not read: convert it with IfcOpenShell, as in 'IfcConvert model.ifc model.glb'";
  }
  if (extension == ".pcd" || extension == ".xyz") return "it holds a point cloud, not a mesh";
  if (extension == ".bt" || extension == ".ot") return "it holds voxels, not a mesh";
  if (extension == ".fbx") return "FBX is not read: convert it to glTF with Blender or FBX2glTF";
  return (extension.empty() ? "the name has no extension"
                            : "unknown extension " + excerpt(extension)) +
         ": the supported formats are .obj, .stl, .ply, .off, .gltf, .glb, .dae and .3mf";
}

FileMesh read_mesh_file(const std::filesystem::path& path) {
  if (regular_file_size(path) == 0) refuse("the file is empty, so it has no faces");
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".obj") return read_obj(file_bytes(path));
  if (extension == ".stl") return read_stl(counted_file_bytes(path, declared_stl_faces));
  if (extension == ".ply") return read_ply(counted_file_bytes(path, declared_ply_faces));
  if (extension == ".off") return read_off(counted_file_bytes(path, declared_off_faces));
  if (extension == ".gltf" || extension == ".glb") {
    return read_gltf(file_bytes(path), "." / path.parent_path());
  }
  if (extension == ".dae") {
#if GRAZE_HAS_COLLADA
    return read_collada(file_bytes(path));
#else
    refuse_without_library("COLLADA", "pugixml");
#endif
  }
  if (extension == ".3mf") {
#if GRAZE_HAS_3MF
    return read_3mf(file_bytes(path));
#else
    refuse_without_library("3MF", "pugixml with libzip");
#endif
  }
  refuse(advice_on_extension(extension), ErrorCode::unsupported);
}

/// Reads a file and passes it to `convert`, with the file's name on any error.
template <class Convert>
auto load_as(const std::filesystem::path& path, const Convert& convert) {
  return with_place([&] { return path.string(); },
                    [&] {
                      try {
                        return convert(read_mesh_file(path));
                      } catch (const std::bad_alloc&) {
                        refuse("out of memory while reading it", ErrorCode::limit_exceeded);
                      }
                    });
}

TriangleMesh whole_mesh(FileMesh file) {
  TriangleMesh mesh;
  mesh.vertices.reserve(file.vertices.size());
  for (const auto& [x, y, z] : file.vertices) mesh.vertices.emplace_back(x, y, z);
  mesh.triangles = std::move(file.triangles);
  return mesh;
}

/// The parts that have faces, whose indices still refer to the file's vertices.
std::vector<MeshPart> gather_parts(const FileMesh& file) {
  std::vector<MeshPart> parts(file.part_names.size());
  for (std::size_t i = 0; i < file.runs.size(); ++i) {
    const auto [first, part] = file.runs[i];
    const auto end = i + 1 < file.runs.size() ? file.triangles.begin() + file.runs[i + 1].first
                                              : file.triangles.end();
    auto& triangles = parts[part].mesh.triangles;
    triangles.insert(triangles.end(), file.triangles.begin() + first, end);
  }
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i].name = file.part_names[i];
  std::erase_if(parts, [](const MeshPart& part) { return part.mesh.triangles.empty(); });
  return parts;
}

/// Gives each part the vertices that it uses, numbered by first use.
void share_out_vertices(const std::vector<Point>& vertices, std::vector<MeshPart>& parts) {
  struct Use {
    const MeshPart* part = nullptr;
    std::uint32_t index = 0;
  };
  std::vector<Use> last_uses(vertices.size());
  for (MeshPart& part : parts) {
    for (IndexTriangle& triangle : part.mesh.triangles) {
      for (std::uint32_t& corner : triangle) {
        Use& use = last_uses[corner];
        if (use.part != &part) {
          use = {&part, static_cast<std::uint32_t>(part.mesh.vertices.size())};
          part.mesh.vertices.emplace_back(vertices[corner].x, vertices[corner].y,
                                          vertices[corner].z);
        }
        corner = use.index;
      }
    }
  }
}

/// Numbers repeated names, and leaves alone any name that the file has just once.
void make_names_distinct(const std::string& default_name, std::vector<MeshPart>& parts) {
  std::map<std::string, std::size_t> last_numbers;
  for (MeshPart& part : parts) {
    if (part.name.empty()) part.name = default_name;
    last_numbers.emplace(part.name, 0);
  }
  for (MeshPart& part : parts) {
    std::size_t& number = last_numbers[part.name];
    if (++number == 1) continue;
    const auto numbered = [&] { return part.name + " (" + std::to_string(number) + ")"; };
    while (last_numbers.contains(numbered())) ++number;
    part.name = numbered();
  }
}

}  // namespace
}  // namespace detail

TriangleMesh load_mesh(const std::filesystem::path& path) {
  return detail::load_as(path, detail::whole_mesh);
}

std::vector<MeshPart> load_parts(const std::filesystem::path& path) {
  return detail::load_as(path, [&](const detail::FileMesh& file) {
    std::vector<MeshPart> parts = detail::gather_parts(file);
    detail::share_out_vertices(file.vertices, parts);
    detail::make_names_distinct(detail::valid_utf8(path.stem().string()), parts);
    return parts;
  });
}

}  // namespace graze
