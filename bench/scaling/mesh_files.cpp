#include "scaling/mesh_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

namespace graze::bench {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Value>
void put(std::ostream& file, const Value& value) {
  file.write(reinterpret_cast<const char*>(&value), sizeof value);
}

std::array<float, 3> floats_of(const Vec3& point) {
  return {static_cast<float>(point.x()), static_cast<float>(point.y()),
          static_cast<float>(point.z())};
}

void write_stl(std::ostream& file, const TriangleMesh& mesh) {
  put(file, std::array<char, 80>{});
  put(file, static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const auto& [a, b, c] : mesh.triangles) {
    put(file, std::array{floats_of(Vec3::Zero()), floats_of(mesh.vertices[a]),
                         floats_of(mesh.vertices[b]), floats_of(mesh.vertices[c])});
    put(file, std::uint16_t{0});
  }
}

void write_ply(std::ostream& file, const TriangleMesh& mesh) {
  file << "ply\nformat binary_little_endian 1.0\nelement vertex " << mesh.vertices.size()
       << "\nproperty float x\nproperty float y\nproperty float z\nelement face "
       << mesh.triangles.size() << "\nproperty list uchar uint vertex_indices\nend_header\n";
  for (const Vec3& vertex : mesh.vertices) put(file, floats_of(vertex));
  for (const auto& corners : mesh.triangles) {
    put(file, std::uint8_t{3});
    put(file, corners);
  }
}

void write_obj(std::ostream& file, const TriangleMesh& mesh) {
  for (const Vec3& vertex : mesh.vertices) {
    const auto [x, y, z] = floats_of(vertex);
    file << fmt::format("v {} {} {}\n", x, y, z);
  }
  for (const auto& [a, b, c] : mesh.triangles)
    file << fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
}

std::ofstream opened(const std::filesystem::path& path) {
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  return file;
}

}  // namespace

ScratchFile::ScratchFile(const std::string& extension) {
  std::string name = std::filesystem::temp_directory_path() / ("graze-XXXXXX" + extension);
  const int descriptor = mkstemps(name.data(), static_cast<int>(extension.size()));
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), name);
  close(descriptor);
  path_ = name;
}

ScratchFile::ScratchFile(const TriangleMesh& mesh, const std::string& extension)
    : ScratchFile(extension) {
  std::ofstream file = opened(path_);
  (extension == ".stl" ? write_stl : extension == ".ply" ? write_ply : write_obj)(file, mesh);
  file.close();
}

ScratchFile::ScratchFile(std::span<const Vec3> polygon) : ScratchFile(std::string(".obj")) {
  std::ofstream file = opened(path_);
  for (const Vec3& p : polygon) file << fmt::format("v {} {} {}\n", p.x(), p.y(), p.z());
  file << 'f';
  for (std::size_t i = 1; i <= polygon.size(); ++i) file << ' ' << i;
  file << '\n';
  file.close();
}

ScratchFile::~ScratchFile() {
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
}

}  // namespace graze::bench
