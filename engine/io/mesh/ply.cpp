#include <algorithm>
#include <cmath>
#include <utility>

#include "io/encoding.hpp"
#include "io/mesh/binary_reader.hpp"
#include "io/mesh/ply_header.hpp"
#include "io/mesh/readers.hpp"

namespace graze::detail {
namespace {

/// One element a line. Reading across lines would let one missing value shift all that follow.
struct PlyTextValues {
  TextReader reader;

  void begin_element(const PlyElement& element) {
    if (!reader.find_content()) {
      refuse("the file is cut off before its last " + excerpt(element.name) + " element");
    }
  }
  void end_element(const PlyElement& element) {
    // Some exporters follow a face with a colour that the header does not declare.
    if (element.is_face()) reader.skip_numbers();
    if (!reader.at_line_end()) refuse("the line has more values than the header declares");
  }
  bool has_surplus() { return reader.find_content(); }

  double real(PlyType /*type*/) { return reader.real(); }
  void skip(PlyType /*type*/) {
    if (reader.word().empty()) reader.real();
  }
};

struct PlyBinaryValues {
  BinaryReader reader;

  void begin_element(const PlyElement& /*element*/) {}
  void end_element(const PlyElement& /*element*/) {}
  bool has_surplus() const { return !is_padding(reader.rest()); }

  double real(PlyType type) {
    // clang-format off
    switch (type) {
      case PlyType::int8:    return reader.read<std::int8_t>();
      case PlyType::uint8:   return reader.read<std::uint8_t>();
      case PlyType::int16:   return reader.read<std::int16_t>();
      case PlyType::uint16:  return reader.read<std::uint16_t>();
      case PlyType::int32:   return reader.read<std::int32_t>();
      case PlyType::uint32:  return reader.read<std::uint32_t>();
      case PlyType::int64:   return static_cast<double>(reader.read<std::int64_t>());
      case PlyType::uint64:  return static_cast<double>(reader.read<std::uint64_t>());
      case PlyType::float32: return reader.read<float>();
      case PlyType::float64: break;
    }
    // clang-format on
    return reader.read<double>();
  }
  void skip(PlyType type) { reader.take(size_of(type)); }
};

template <class Values>
class PlyParser {
 public:
  PlyParser(const PlyHeader& header, const Values& values) : header_(header), values_(values) {}

  FileMesh parse() && {
    read_all();
    return std::move(mesh_).finish();
  }

  /// Passes over any faces, and keeps vertices that are not finite.
  std::vector<Point> parse_points() && {
    points_.emplace().reserve(header_.vertex_count);
    read_all();
    return std::move(*points_);
  }

 private:
  void read_all() {
    with_place_of(values_.reader, [&] {
      for (const PlyElement& element : header_.elements) read_elements(element);
      if (values_.has_surplus()) refuse_surplus();
    });
  }

  void read_elements(const PlyElement& element) {
    const bool is_vertex = element.is_vertex();
    if (is_vertex && !points_) mesh_.reserve(element.count, 0);
    for (std::int64_t i = 0; i < element.count; ++i) {
      values_.begin_element(element);
      Point vertex{};
      for (const PlyProperty& property : element.properties) {
        if (property.count_type) {
          read_list(property, whole_number(*property.count_type));
        } else if (property.role == PlyRole::unused) {
          values_.skip(property.type);
        } else {
          vertex[static_cast<std::size_t>(property.role)] = values_.real(property.type);
        }
      }
      if (is_vertex && points_) points_->push_back(vertex);
      if (is_vertex && !points_) mesh_.add_vertex(vertex);
      values_.end_element(element);
    }
  }

  void read_list(const PlyProperty& list, std::int64_t count) {
    check_count(count, "values in a list", 1, values_.reader.rest().size());
    if (list.role == PlyRole::polygon && !points_) {
      read_polygon(list.type, count);
    } else if (list.role == PlyRole::strips && !points_) {
      read_strips(list.type, count);
    } else {
      for (std::int64_t i = 0; i < count; ++i) values_.skip(list.type);
    }
  }

  void read_polygon(PlyType type, std::int64_t count) {
    corners_.clear();
    for (std::int64_t i = 0; i < count; ++i) {
      corners_.push_back(checked_index(whole_number(type), header_.vertex_count));
    }
    mesh_.add_face(corners_);
  }

  /// An index of -1 ends a strip.
  void read_strips(PlyType type, std::int64_t count) {
    corners_.clear();
    for (std::int64_t i = 0; i < count; ++i) {
      if (const std::int64_t index = whole_number(type); index != -1) {
        corners_.push_back(checked_index(index, header_.vertex_count));
      } else {
        mesh_.add_strip(corners_);
        corners_.clear();
      }
    }
    mesh_.add_strip(corners_);
  }

  /// A header may give indices any type, floats too.
  std::int64_t whole_number(PlyType type) {
    const double value = values_.real(type);
    if (!(std::abs(value) < 0x1p62)) refuse("an index or count is out of range");
    const auto whole = static_cast<std::int64_t>(value);
    if (static_cast<double>(whole) != value) refuse("an index or count is not a whole number");
    return whole;
  }

  const PlyHeader& header_;
  Values values_;
  FileMeshBuilder mesh_;
  std::optional<std::vector<Point>> points_;  // If these are wanted instead.
  std::vector<std::uint32_t> corners_;
};

/// Calls `use` with a parser for the file's kind of values.
template <class Use>
auto with_ply_parser(std::string_view bytes, const Use& use) {
  std::string storage;
  bytes = narrowed(bytes, storage);
  TextReader text(bytes);
  const PlyHeader header = with_place_of(text, [&] { return read_ply_header(text); });
  if (!header.byte_order) return use(PlyParser(header, PlyTextValues{text}));
  const std::size_t start = start_of_binary_data(bytes, text);
  return use(PlyParser(header, PlyBinaryValues{{bytes, start, *header.byte_order}}));
}

}  // namespace

std::size_t declared_ply_faces(std::string_view start, std::size_t size) {
  TextReader text(start);
  std::size_t faces = 0;
  for (const PlyElement& element : read_ply_header(text, size - start.size()).elements) {
    if (element.is_face()) faces += element.count;
  }
  return faces;
}

bool declares_only_points(std::string_view start) {
  std::string storage;
  TextReader text(narrowed(start, storage));
  // A count that is too large for the file is left to the reader.
  const PlyHeader header = read_ply_header(text, std::size_t{1} << 60);
  return header.vertex_count > 0 &&
         std::ranges::none_of(header.elements, [](const PlyElement& element) {
           return element.is_face() || is_keyword(element.name, "tristrips");
         });
}

FileMesh read_ply(std::string_view bytes) {
  return with_ply_parser(bytes, [](auto parser) { return std::move(parser).parse(); });
}

std::vector<Point> read_ply_points(std::string_view bytes) {
  return with_ply_parser(bytes, [](auto parser) { return std::move(parser).parse_points(); });
}

}  // namespace graze::detail
