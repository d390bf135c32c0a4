#include "io/mesh/ply_header.hpp"

#include <algorithm>
#include <array>

#include "io/encoding.hpp"
#include "io/faults.hpp"

namespace graze::detail {
namespace {

struct PlyTypeFacts {
  std::string_view name;
  std::string_view old_name;
  std::size_t size;
};

// In the order of `PlyType`.
constexpr std::array<PlyTypeFacts, 10> ply_types{{{"int8", "char", 1},
                                                  {"uint8", "uchar", 1},
                                                  {"int16", "short", 2},
                                                  {"uint16", "ushort", 2},
                                                  {"int32", "int", 4},
                                                  {"uint32", "uint", 4},
                                                  {"int64", "int64", 8},
                                                  {"uint64", "uint64", 8},
                                                  {"float32", "float", 4},
                                                  {"float64", "double", 8}}};

PlyType ply_type(std::string_view word) {
  const auto* found = std::ranges::find_if(ply_types, [&](const PlyTypeFacts& type) {
    return is_keyword(word, type.name) || is_keyword(word, type.old_name);
  });
  if (found == ply_types.end()) refuse(excerpt(word) + " is not a PLY type");
  return static_cast<PlyType>(found - ply_types.begin());
}

std::optional<std::endian> ply_byte_order(std::string_view format) {
  if (is_keyword(format, "binary_little_endian")) return std::endian::little;
  if (is_keyword(format, "binary_big_endian")) return std::endian::big;
  if (!is_keyword(format, "ascii")) refuse(excerpt(format) + " is not a PLY format");
  return std::nullopt;
}

PlyRole ply_role(const PlyElement& element, std::string_view name, bool is_list) {
  if (!is_list && element.is_vertex()) {
    if (is_keyword(name, "x")) return PlyRole::x;
    if (is_keyword(name, "y")) return PlyRole::y;
    if (is_keyword(name, "z")) return PlyRole::z;
  }
  if (is_list && (is_keyword(name, "vertex_indices") || is_keyword(name, "vertex_index"))) {
    if (element.is_face()) return PlyRole::polygon;
    if (is_keyword(element.name, "tristrips")) return PlyRole::strips;
  }
  return PlyRole::unused;
}

void read_ply_property(TextReader& text, PlyElement& element) {
  std::optional<PlyType> count_type;
  if (is_keyword(text.peek_word(), "list")) {
    text.word();
    count_type = ply_type(text.word());
  }
  const PlyType type = ply_type(text.word());
  const PlyRole role = ply_role(element, text.word(), count_type.has_value());
  element.properties.push_back({type, count_type, role});
}

void check_ply_roles(const PlyElement& element) {
  const auto has_one = [&](PlyRole role) {
    return std::ranges::count(element.properties, role, &PlyProperty::role) == 1;
  };
  if (element.is_vertex() && !(has_one(PlyRole::x) && has_one(PlyRole::y) && has_one(PlyRole::z))) {
    refuse("the vertex element needs the properties x, y and z, once each");
  }
  if (element.is_face() && !has_one(PlyRole::polygon)) {
    refuse("the face element needs one list named vertex_indices");
  }
}

void check_ply_elements(PlyHeader& header, std::size_t bytes_left) {
  std::erase_if(header.elements, [](const PlyElement& element) { return element.count == 0; });
  for (const PlyElement& element : header.elements) {
    check_ply_roles(element);
    std::size_t least_size = 0;
    for (const PlyProperty& property : element.properties) {
      least_size +=
          header.byte_order ? size_of(property.count_type.value_or(property.type)) : sizeof "0";
    }
    if (least_size == 0) refuse("the element " + excerpt(element.name) + " has no properties");
    check_count(element.count, excerpt(element.name) + " elements", least_size, bytes_left);
    bytes_left -= element.count * least_size;
    if (!element.is_vertex()) continue;
    if (header.vertex_count > 0) refuse("the header has two vertex elements");
    header.vertex_count = element.count;
  }
}

}  // namespace

std::size_t size_of(PlyType type) { return ply_types[static_cast<std::size_t>(type)].size; }

bool PlyElement::is_vertex() const { return is_keyword(name, "vertex"); }
bool PlyElement::is_face() const { return is_keyword(name, "face"); }

PlyHeader read_ply_header(TextReader& text, std::size_t unread_bytes) {
  text.find_content();
  const std::string_view magic = text.word();
  if (!is_keyword(magic, "ply")) refuse("expected 'ply', but found " + excerpt(magic));
  PlyHeader header;
  bool has_format = false;
  while (true) {
    text.next_line();
    text.find_content();
    const std::string_view keyword = text.word();
    if (is_keyword(keyword, "end_header")) break;
    if (text.at_file_end()) refuse("the file is cut off before 'end_header'");
    // Other lines are comments: exporters do not always mark them as such.
    if (is_keyword(keyword, "format")) {
      header.byte_order = ply_byte_order(text.word());
      has_format = true;
    } else if (is_keyword(keyword, "element")) {
      header.elements.push_back({text.word(), text.integer(), {}});
    } else if (is_keyword(keyword, "property")) {
      if (header.elements.empty()) refuse("a property comes before any element");
      read_ply_property(text, header.elements.back());
    }
  }
  if (!has_format) refuse("the header has no 'format' line");
  check_ply_elements(header, text.rest().size() + unread_bytes);
  return header;
}

}  // namespace graze::detail
