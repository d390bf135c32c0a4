#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "graze/mesh.hpp"

namespace graze::bench {

/// A file in the system's temporary folder, which lasts as long as this object.
class ScratchFile {
 public:
  /// Writes binary ".stl", binary ".ply" or ".obj", in floats. Throws if it cannot.
  ScratchFile(const TriangleMesh& mesh, const std::string& extension);
  /// Writes an OBJ file of one face.
  explicit ScratchFile(std::span<const Vec3> polygon);
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  const std::filesystem::path& path() const { return path_; }

 private:
  explicit ScratchFile(const std::string& extension);

  std::filesystem::path path_;
};

}  // namespace graze::bench
