#include <algorithm>
#include <cmath>
#include <map>

#include "graze/error.hpp"
#include "graze/pose.hpp"
#include "io/encoding.hpp"
#include "io/mesh/3mf/package.hpp"
#include "io/mesh/readers.hpp"
#include "targets.hpp"

namespace graze::fuzz {
namespace {

void check_content(const detail::FileMesh& mesh) {
  require(!mesh.triangles.empty(), "a mesh has a triangle");
  for (const auto& vertex : mesh.vertices) {
    for (const double value : {vertex.x, vertex.y, vertex.z}) {
      require(std::abs(value) <= max_coordinate, "a coordinate is within the limit");
    }
  }
  for (const auto& triangle : mesh.triangles) {
    require(std::ranges::max(triangle) < mesh.vertices.size(), "an index is in range");
  }
  std::size_t last_start = 0;
  for (const auto& [first, part] : mesh.runs) {
    require(last_start <= first && first <= mesh.triangles.size(), "runs are in order");
    require(part < mesh.part_names.size(), "a run belongs to a part");
    last_start = first;
  }
  for (const std::string& name : mesh.part_names) {
    require(detail::valid_utf8(name) == name, "a name is UTF-8");
  }
}

void check_reader(detail::FileMesh (*read)(std::string_view), std::string_view bytes) {
  try {
    check_content(read(bytes));
  } catch (const Error& error) {
    require_plain_message(error.what());
  }
}

/// Takes the bytes up to the next NUL, and passes over that.
std::string_view take_piece(std::string_view& bytes) {
  const std::string_view piece = bytes.substr(0, bytes.find('\0'));
  bytes.remove_prefix(std::min(piece.size() + 1, bytes.size()));
  return piece;
}

std::string glb_length(std::size_t length) {
  std::string bytes;
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(length >> shift);
  return bytes;
}

/// Few changes to a GLB file leave its lengths right, so the input may also be its text, a NUL and
/// its buffer.
detail::FileMesh read_loose_gltf(std::string_view bytes) {
  if (bytes.starts_with("glTF")) return detail::read_gltf(bytes, {});
  const std::string text(take_piece(bytes));
  const std::string chunks = glb_length(text.size()) + "JSON" + text + glb_length(bytes.size()) +
                             "BIN" + '\0' + std::string(bytes);
  return detail::read_gltf("glTF" + glb_length(2) + glb_length(12 + chunks.size()) + chunks, {});
}

/// No change to a zip archive leaves its checksums right, so the input may also be the package's
/// files, with a NUL after each.
detail::FileMesh read_loose_3mf(std::string_view bytes) {
  if (bytes.starts_with("PK")) return detail::read_3mf(bytes);
  std::map<std::string, std::string> files;
  for (const char* name : {"_rels/.rels", "a.model", "b.model", "Metadata/model_settings.config"}) {
    if (!bytes.empty()) files[name] = take_piece(bytes);
  }
  return detail::read_3mf_package([&](const std::string& name) {
    return files.contains(name) ? std::optional(files[name]) : std::nullopt;
  });
}

}  // namespace

void check_obj(std::string_view bytes) { check_reader(detail::read_obj, bytes); }
void check_stl(std::string_view bytes) { check_reader(detail::read_stl, bytes); }
void check_ply(std::string_view bytes) { check_reader(detail::read_ply, bytes); }
void check_off(std::string_view bytes) { check_reader(detail::read_off, bytes); }
void check_gltf(std::string_view bytes) { check_reader(read_loose_gltf, bytes); }
void check_collada(std::string_view bytes) { check_reader(detail::read_collada, bytes); }
void check_3mf(std::string_view bytes) { check_reader(read_loose_3mf, bytes); }

}  // namespace graze::fuzz
