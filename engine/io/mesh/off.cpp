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

void read_text_off(TextReader& text, FileMeshBuilder& mesh) {
  find_off_line(text, "its counts");
  const std::int64_t vertices = text.integer();
  const std::int64_t faces = text.integer();
  text.skip_numbers();
  check_count(vertices, "vertices", sizeof "0 0 0", text.rest().size());
  check_count(faces, "faces", sizeof "3 0 1 2", text.rest().size());
  mesh.reserve(vertices, faces);

  for (std::int64_t i = 0; i < vertices; ++i) {
    find_off_line(text, "its last vertex");
    mesh.add_vertex(text.point());
    text.skip_numbers();
  }
  std::vector<std::uint32_t> corners;
  for (std::int64_t i = 0; i < faces; ++i) {
    find_off_line(text, "its last face");
    const std::int64_t count = text.integer();
    check_count(count, "corners", sizeof "0", text.rest().size());
    corners.resize(count);
    for (std::uint32_t& corner : corners) corner = checked_index(text.integer(), vertices);
    mesh.add_face(corners);
    text.skip_numbers();
  }
  if (text.find_content()) refuse_surplus();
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
  const std::int64_t faces = read_count("faces", 4);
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
    mesh.add_face(corners);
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
  check_count(faces, "faces", sizeof "3 0 1 2", size);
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
  FileMeshBuilder mesh;
  with_place_of(text, [&] { read_text_off(text, mesh); });
  return std::move(mesh).finish();
}

}  // namespace graze::detail
