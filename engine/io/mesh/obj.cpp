#include <algorithm>
#include <map>
#include <utility>

#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/mesh/readers.hpp"
#include "io/mesh/text_reader.hpp"

namespace graze::detail {
namespace {

/// Whether an unknown word is `v` or `f` with a stray character, such as a no-break space.
/// Passing over that line would lose a face, or renumber every later vertex.
bool is_damaged_statement(std::string_view word) {
  const auto is_stray = [](unsigned char c) { return c < ' ' || c > '~' || c == '"'; };
  word = {std::find_if_not(word.begin(), word.end(), is_stray), word.end()};
  if (!word.starts_with('v') && !word.starts_with('f')) return false;
  const auto is_letter = [](char c) { return c == '_' || (c >= 'a' && c <= 'z'); };
  return word.size() == 1 || !is_letter(lower_case(word[1]));
}

class ObjParser {
 public:
  explicit ObjParser(std::string_view text)
      : text_(text, TextReader::Continuation::backslash), highest_index_at_(text_) {
    const std::size_t first_nul = without_padding(text).find('\0');
    if (first_nul == std::string_view::npos) return;
    text_.skip(first_nul);
    refuse(text_.place() + ": found a NUL byte: the file is damaged, or is not OBJ text");
  }

  FileMesh parse() && {
    with_place_of(text_, [&] {
      for (; text_.find_content(); text_.next_line()) read_statement();
      text_ = highest_index_at_;
      if (highest_index_ > vertex_count()) refuse_index(highest_index_, vertex_count());
    });
    return std::move(mesh_).finish();
  }

 private:
  std::int64_t vertex_count() const { return static_cast<std::int64_t>(mesh_.vertex_count()); }

  void read_statement() {
    const std::string_view keyword = text_.word();
    if (is_keyword(keyword, "v")) {
      mesh_.add_vertex(text_.point());
      text_.skip_numbers();
    } else if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) {
      read_face();
    } else if (is_keyword(keyword, "o")) {
      mesh_.begin_part(text_.name());
      in_object_ = true;
    } else if (is_keyword(keyword, "g")) {
      if (!in_object_) enter_group(text_.name());
    } else if (is_keyword(keyword, "surf")) {
      // Passing over it would lose a surface, or a whole part, from a check.
      refuse("free-form surfaces are not read: export a polygon mesh", ErrorCode::unsupported);
    } else if (is_damaged_statement(keyword)) {
      refuse(excerpt(keyword) + " is not a statement: 'v' and 'f' need plain spaces around them");
    }
  }

  void enter_group(std::string_view name) {
    const auto [group, is_new] = groups_.try_emplace(name);
    if (is_new) {
      group->second = mesh_.begin_part(name);
    } else {
      mesh_.resume_part(group->second);
    }
  }

  void read_face() {
    corners_.clear();
    std::string_view before_last;
    std::string_view last;
    while (!text_.at_line_end()) {
      before_last = std::exchange(last, text_.word());
      corners_.push_back(read_corner(last));
    }
    if (text_.at_file_end() && (corners_.size() < 3 || is_shorter_form(last, before_last))) {
      refuse("the file is cut off within a face");
    }
    mesh_.add_face(corners_);
  }

  /// OBJ has no counts, so a corner such as `7/` after `5/5/5` is the one sign of a lost end.
  static bool is_shorter_form(std::string_view corner, std::string_view other) {
    return std::ranges::count(corner, '/') < std::ranges::count(other, '/') ||
           (corner.ends_with('/') && !other.ends_with('/'));
  }

  std::uint32_t read_corner(std::string_view corner) {
    const std::string_view digits(corner.begin(), std::ranges::find(corner, '/'));
    const auto is_index_text = [](char c) { return c == '-' || (c >= '/' && c <= '9'); };
    const bool has_plain_tail = std::all_of(digits.end(), corner.end(), is_index_text);
    const std::int64_t index = TextReader::to_integer(has_plain_tail ? digits : corner);
    if (index == 0) refuse("vertex index 0 is out of range: OBJ counts from 1");
    if (index < -vertex_count()) refuse_index(index, vertex_count());
    if (index < 0) return static_cast<std::uint32_t>(index + vertex_count());
    if (index > std::max(highest_index_, vertex_count())) {
      highest_index_ = index;
      highest_index_at_ = text_;
    }
    return static_cast<std::uint32_t>(index - 1);
  }

  TextReader text_;
  FileMeshBuilder mesh_;
  std::vector<std::uint32_t> corners_;
  std::map<std::string_view, std::size_t> groups_;
  bool in_object_ = false;
  // A face may name a vertex that comes later, so this index is checked at the end.
  std::int64_t highest_index_ = 0;
  TextReader highest_index_at_;
};

}  // namespace

FileMesh read_obj(std::string_view bytes) {
  std::string storage;
  return ObjParser(narrowed(bytes, storage)).parse();
}

}  // namespace graze::detail
