#include <exception>
#include <utility>

#include "io/encoding.hpp"
#include "io/mesh/binary_reader.hpp"
#include "io/mesh/readers.hpp"
#include "io/mesh/text_reader.hpp"

namespace graze::detail {
namespace {

struct OffHeader {
  std::size_t extra_vertex_values = 0;
  bool is_binary = false;
};

/// Reads `[ST][C][N]OFF [BINARY]`, which may be missing, or have the counts joined to it.
OffHeader read_off_header(TextReader& text) {
  OffHeader header;
  if (!text.find_content()) refuse("the file has no faces");
  const std::string_view word = text.peek_word();
  const std::size_t prefix_size = lower_case(word).find("off");
  if (prefix_size == std::string::npos) {
    if (word[0] < '0' || word[0] > '9') refuse("expected 'OFF', but found " + excerpt(word));
    return header;
  }
  for (const char letter : word.substr(0, prefix_size)) {
    // Texture coordinates S and T, a normal, and a colour with its alpha.
    const std::size_t kind = std::string_view("STNC").find(letter == 'c' ? 'C' : letter);
    if (kind == std::string_view::npos) {
      refuse(excerpt(word) + " is not a three-dimensional form of OFF", ErrorCode::unsupported);
    }
    header.extra_vertex_values += std::array{1, 1, 3, 4}[kind];
  }
  text.skip(prefix_size + 3);
  header.is_binary = is_keyword(text.peek_word(), "binary");
  return header;
}

void find_off_line(TextReader& text, const char* missing) {
  if (!text.find_content()) refuse(std::string("the file is cut off before ") + missing);
}

/// Nothing in a text file says whether its line breaks have a meaning.
enum class OffLayout {
  lines,  // Each vertex and each face has a line, which may end with values such as a colour.
  free,   // Line breaks count as blanks, and there are no undeclared values.
  free_with_colours,  // Each face starts a line, and a colour runs to the end of its last line.
};

constexpr std::size_t least_off_face_size = sizeof "1 0";

void add_off_face(std::span<const std::uint32_t> corners, FileMeshBuilder& mesh) {
  // The format allows a point or an edge in place of a face, but not an empty list.
  if (corners.empty()) refuse("a face has no corners");
  mesh.add_element(corners);
}

class TextOffParser {
 public:
  TextOffParser(const TextReader& text, const OffHeader& header, OffLayout layout)
      : text_(text), header_(header), layout_(layout) {}

  FileMesh parse() && {
    with_place_of(text_, [&] {
      find_off_line(text_, "its counts");
      const std::int64_t vertices = text_.integer();
      const std::int64_t faces = next().integer();
      end_record(1);
      check_count(vertices, "vertices", sizeof "0 0 0", text_.rest().size());
      check_count(faces, "faces", least_off_face_size, text_.rest().size());
      mesh_.reserve(vertices, faces);
      for (std::int64_t i = 0; i < vertices; ++i) read_vertex();
      if (layout_ == OffLayout::free_with_colours && !text_.at_line_end()) refuse_surplus();
      for (std::int64_t i = 0; i < faces; ++i) read_face(vertices);
      if (text_.find_content()) refuse_surplus();
    });
    return std::move(mesh_).finish();
  }

 private:
  /// The reader, at the next value of a vertex, a face or the counts.
  TextReader& next() {
    if (layout_ != OffLayout::lines) text_.find_content();
    return text_;
  }

  void end_record(std::size_t declared_values) {
    if (layout_ == OffLayout::lines) return text_.skip_numbers();
    for (std::size_t i = 0; i < declared_values; ++i) next().real();
  }

  void read_vertex() {
    find_off_line(text_, "its last vertex");
    mesh_.add_vertex({text_.real(), next().real(), next().real()});
    end_record(header_.extra_vertex_values);
  }

  void read_face(std::int64_t vertices) {
    find_off_line(text_, "its last face");
    const std::int64_t count = text_.integer();
    check_count(count, "corners", sizeof "0", text_.rest().size());
    corners_.resize(count);
    for (std::uint32_t& corner : corners_) corner = checked_index(next().integer(), vertices);
    if (layout_ == OffLayout::free) {
      // Here a point or an edge could be an index that a lost value has moved into a count's place.
      mesh_.add_face(corners_);
    } else {
      add_off_face(corners_, mesh_);
      text_.skip_numbers();
    }
  }

  TextReader text_;
  OffHeader header_;
  OffLayout layout_;
  FileMeshBuilder mesh_;
  std::vector<std::uint32_t> corners_;
};

/// The right layout is the one that accounts for every value. If none does, the fault is named for
/// the usual one, in which it has not shifted the values that follow.
FileMesh read_text_off(const TextReader& text, const OffHeader& header) {
  std::exception_ptr first_error;
  for (const OffLayout layout : {OffLayout::lines, OffLayout::free, OffLayout::free_with_colours}) {
    try {
      return TextOffParser(text, header, layout).parse();
    } catch (const Error&) {
      if (!first_error) first_error = std::current_exception();
    }
  }
  std::rethrow_exception(first_error);
}

struct BinaryOffDialect {
  std::endian order;
  bool has_face_colours;
};

void read_binary_off_data(BinaryReader& data, const OffHeader& header, bool has_face_colours,
                          FileMeshBuilder& mesh) {
  constexpr std::size_t value_size = 4;
  const auto read_count = [&](std::string_view things, std::size_t values_each) {
    const std::int64_t count = data.read<std::int32_t>();
    check_count(count, things, values_each * value_size, data.rest().size());
    return count;
  };
  const std::int64_t vertices = read_count("vertices", 3 + header.extra_vertex_values);
  const std::int64_t faces = read_count("faces", 2);
  data.take(value_size);
  mesh.reserve(vertices, faces);

  for (std::int64_t i = 0; i < vertices; ++i) {
    mesh.add_vertex(data.float_point());
    data.take(header.extra_vertex_values * value_size);
  }
  std::vector<std::uint32_t> corners;
  for (std::int64_t i = 0; i < faces; ++i) {
    corners.resize(read_count("corners", 1));
    for (auto& corner : corners) corner = checked_index(data.read<std::int32_t>(), vertices);
    add_off_face(corners, mesh);
    if (has_face_colours) data.take(read_count("colour values", 1) * value_size);
  }
  if (!is_padding(data.rest())) refuse_surplus();
}

/// The format is big-endian, and ends each face with a list of colour values. Some libraries write
/// neither and do not say so. The right dialect is the one that accounts for every byte.
FileMesh read_binary_off(std::string_view bytes, std::size_t start, const OffHeader& header) {
  constexpr std::array<BinaryOffDialect, 4> dialects{{{std::endian::big, true},
                                                      {std::endian::little, false},
                                                      {std::endian::little, true},
                                                      {std::endian::big, false}}};
  std::exception_ptr furthest_error;
  std::size_t least_left = bytes.size();
  for (const BinaryOffDialect& dialect : dialects) {
    BinaryReader data(bytes, start, dialect.order);
    try {
      FileMeshBuilder mesh;
      with_place_of(data,
                    [&] { read_binary_off_data(data, header, dialect.has_face_colours, mesh); });
      return std::move(mesh).finish();
    } catch (const Error&) {
      if (data.rest().size() >= least_left) continue;
      least_left = data.rest().size();
      furthest_error = std::current_exception();
    }
  }
  std::rethrow_exception(furthest_error);
}

}  // namespace

std::size_t declared_off_faces(std::string_view start, std::size_t size) {
  TextReader text(start);
  if (read_off_header(text).is_binary) return 0;
  find_off_line(text, "its counts");
  text.integer();
  const std::int64_t faces = text.integer();
  check_count(faces, "faces", least_off_face_size, size);
  return faces;
}

FileMesh read_off(std::string_view bytes) {
  std::string storage;
  bytes = narrowed(bytes, storage);
  TextReader text(bytes);
  const OffHeader header = with_place_of(text, [&] { return read_off_header(text); });
  if (header.is_binary) {
    const std::size_t line_end = bytes.find('\n', bytes.size() - text.rest().size());
    if (line_end == std::string_view::npos) refuse("the file is cut off before its counts");
    return read_binary_off(bytes, line_end + 1, header);
  }
  return read_text_off(text, header);
}

}  // namespace graze::detail
