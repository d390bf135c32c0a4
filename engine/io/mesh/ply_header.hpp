#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/mesh/text_reader.hpp"

namespace graze::detail {

enum class PlyType { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

std::size_t size_of(PlyType type);

/// What a property means to a mesh. The first three are also indices into a `Point`.
enum class PlyRole { x, y, z, polygon, strips, unused };

struct PlyProperty {
  PlyType type;
  std::optional<PlyType> count_type;  // Lists alone have one.
  PlyRole role;
};

struct PlyElement {
  std::string_view name;
  std::int64_t count;
  std::vector<PlyProperty> properties;

  bool is_vertex() const;
  bool is_face() const;
};

struct PlyHeader {
  std::optional<std::endian> byte_order;  // None for text.
  std::vector<PlyElement> elements;
  std::int64_t vertex_count = 0;
};

/// Leaves `text` just after the word `end_header`. Refuses counts that the file could not hold,
/// which has `unread_bytes` more than the text.
PlyHeader read_ply_header(TextReader& text, std::size_t unread_bytes = 0);

}  // namespace graze::detail
