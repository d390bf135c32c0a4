#pragma once

// glTF's two kinds of compression, each decoded by its own library. Either function throws
// `unsupported` in a build that lacks that library.

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace graze::detail::gltf {

/// glTF's codes for the types of numbers.
enum class ComponentType : std::size_t {
  int8 = 5120,
  uint8 = 5121,
  int16 = 5122,
  uint16 = 5123,
  uint32 = 5125,
  float32 = 5126,
};

/// What a buffer view's extension says about its compressed bytes.
struct MeshoptLayout {
  std::string_view mode;
  std::string_view filter;
  std::size_t count;
  std::size_t stride;
};

std::string decode_meshopt(std::string_view bytes, const MeshoptLayout& layout);

struct DracoMesh {
  struct Attribute {
    ComponentType type;
    std::size_t width;
    std::string bytes;  // One element for each vertex, with no gaps.
  };

  std::size_t vertex_count = 0;
  std::vector<std::uint32_t> corners;           // Three for each triangle. They are not checked.
  std::map<std::size_t, Attribute> attributes;  // By their ids.
};

/// Keeps only the attributes with these `ids`.
DracoMesh decode_draco(std::string_view bytes, const std::vector<std::size_t>& ids);

}  // namespace graze::detail::gltf
