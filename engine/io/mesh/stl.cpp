#include <algorithm>
#include <utility>

#include "io/encoding.hpp"
#include "io/mesh/binary_reader.hpp"
#include "io/mesh/readers.hpp"
#include "io/mesh/text_reader.hpp"

namespace graze::detail {
namespace {

constexpr std::size_t stl_title_size = 80;
constexpr std::size_t stl_header_size = stl_title_size + 4;
constexpr std::size_t stl_record_size = 50;

bool has_binary_stl_size(std::string_view start, std::size_t size) {
  if (start.size() < stl_header_size) return false;
  const auto count = BinaryReader(start, stl_title_size, std::endian::little).read<std::uint32_t>();
  return size == stl_header_size + stl_record_size * std::uint64_t{count};
}

/// The word `solid` proves nothing: many binary files start with it too.
bool looks_like_text_stl(std::string_view text) {
  const std::string start = lower_case(without_padding(text).substr(0, 1024));
  return start.find("endloop") != std::string::npos ||
         std::ranges::none_of(start, [](unsigned char c) { return c < '\t'; });
}

bool is_stl_note(std::string_view bytes) {
  return std::ranges::all_of(without_padding(bytes),
                             [](unsigned char c) { return c >= '\t' && c <= '~'; });
}

/// Whether the bytes after the counted triangles are more of them, and not padding or a note.
bool holds_stl_records(std::string_view surplus) {
  const std::size_t whole = surplus.size() - surplus.size() % stl_record_size;
  return !is_padding(surplus.substr(0, whole)) && is_padding(surplus.substr(whole)) &&
         !is_stl_note(surplus);
}

/// A program that writes to a stream cannot go back to fill in the count, and leaves it at 0.
std::size_t uncounted_stl_records(std::string_view data) {
  if (is_padding(data) || is_stl_note(data)) return 0;
  std::size_t count = data.size() / stl_record_size;
  if (!is_padding(data.substr(count * stl_record_size))) refuse("the file is cut off");
  while (count > 0 && is_padding(data.substr((count - 1) * stl_record_size, stl_record_size))) {
    --count;
  }
  return count;
}

FileMesh read_binary_stl(std::string_view bytes) {
  BinaryReader data(bytes, 0, std::endian::little);
  data.take(stl_title_size);
  std::size_t count = data.read<std::uint32_t>();
  if (count == 0) count = uncounted_stl_records(data.rest());
  check_count(static_cast<std::int64_t>(count), "triangles", stl_record_size, data.rest().size());
  if (holds_stl_records(data.rest().substr(count * stl_record_size))) refuse_surplus();

  FileMeshBuilder mesh;
  mesh.reserve(3 * count, count);
  std::size_t triangle = 0;
  with_place([&] { return "triangle " + std::to_string(triangle + 1); },
             [&] {
               for (; triangle < count; ++triangle) {
                 data.take(3 * sizeof(float));
                 IndexTriangle corners;
                 for (std::uint32_t& corner : corners) corner = mesh.add_vertex(data.float_point());
                 mesh.add_face(corners);
                 data.take(sizeof(std::uint16_t));
               }
             });
  return std::move(mesh).finish();
}

class TextStlParser {
 public:
  explicit TextStlParser(std::string_view text) : text_(text) {}

  FileMesh parse() && {
    with_place_of(text_, [&] {
      while (text_.find_content()) read_solid();
    });
    return std::move(mesh_).finish();
  }

 private:
  void read_solid() {
    require(text_.word(), "solid");
    mesh_.begin_part(text_.name());
    text_.next_line();
    for (std::string_view word = next_word(); !is_keyword(word, "endsolid"); word = next_word()) {
      if (is_keyword(word, "color")) {
        text_.skip_numbers();
      } else {
        require(word, "facet");
        read_facet();
      }
    }
    text_.next_line();
  }

  void read_facet() {
    std::string_view word = next_word();
    if (is_keyword(word, "normal")) {
      // The normal is not used, and exporters spell an undefined one in many ways.
      word = next_word();
      for (int i = 0; i < 3 && !is_keyword(word, "outer"); ++i) word = next_word();
    }
    require(word, "outer");
    require(next_word(), "loop");
    corners_.clear();
    for (word = next_word(); is_keyword(word, "vertex"); word = next_word()) {
      corners_.push_back(mesh_.add_vertex(text_.point()));
    }
    require(word, corners_.size() < 3 ? "vertex" : "endloop");
    mesh_.add_face(corners_);
    require(next_word(), "endfacet");
  }

  std::string_view next_word() {
    if (!text_.find_content()) refuse_cut_off();
    const std::string_view word = text_.word();
    if (!is_keyword(word, "end")) return word;
    // Some exporters write the closing words in two parts.
    for (const std::string_view closing : {"endloop", "endfacet", "endsolid"}) {
      if (!is_keyword(text_.peek_word(), closing.substr(word.size()))) continue;
      text_.word();
      return closing;
    }
    return word;
  }

  void require(std::string_view word, std::string_view keyword) const {
    if (is_keyword(word, keyword)) return;
    if (text_.at_file_end() && keyword != "solid") refuse_cut_off();
    refuse("expected " + excerpt(keyword) + ", but found " + excerpt(word));
  }

  [[noreturn]] static void refuse_cut_off() { refuse("the file is cut off before 'endsolid'"); }

  TextReader text_;
  FileMeshBuilder mesh_;
  std::vector<std::uint32_t> corners_;
};

}  // namespace

std::size_t declared_stl_faces(std::string_view start, std::size_t size) {
  return has_binary_stl_size(start, size) ? (size - stl_header_size) / stl_record_size : 0;
}

FileMesh read_stl(std::string_view bytes) {
  if (has_binary_stl_size(bytes, bytes.size())) return read_binary_stl(bytes);
  std::string storage;
  const std::string_view text = narrowed(bytes, storage);
  return looks_like_text_stl(text) ? TextStlParser(text).parse() : read_binary_stl(bytes);
}

}  // namespace graze::detail
