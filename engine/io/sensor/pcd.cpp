// The Point Cloud Library's format, as text, binary, or binary that is compressed field by field.

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#if GRAZE_HAS_LZF
#include <lzf.h>
#endif

#include "io/encoding.hpp"
#include "io/mesh/binary_reader.hpp"
#include "io/mesh/text_reader.hpp"
#include "io/sensor/readers.hpp"

namespace graze::detail {
namespace {

struct PcdField {
  std::string_view name;
  std::int64_t size = 4;
  char type = 'f';  // Or 'i' or 'u'.
  std::int64_t count = 1;
  int axis = -1;  // If it is a coordinate.

  std::size_t bytes() const { return size * count; }
};

struct PcdHeader {
  std::vector<PcdField> fields;
  std::int64_t points = 0;
  std::string_view encoding;

  std::size_t point_bytes() const {
    std::size_t sum = 0;
    for (const PcdField& field : fields) sum += field.bytes();
    return sum;
  }
};

std::int64_t pcd_count(TextReader& text, std::string_view keyword, std::int64_t most) {
  const std::int64_t count = text.integer();
  if (count < 0) refuse(excerpt(keyword) + " is negative");
  if (count > most) {
    refuse(excerpt(keyword) + " is " + std::to_string(count) + ", above the limit of " +
           std::to_string(most));
  }
  return count;
}

/// Reads a line that has a value for each field.
template <class Read>
void read_for_each_field(TextReader& text, std::string_view keyword, std::vector<PcdField>& fields,
                         const Read& read) {
  for (PcdField& field : fields) {
    if (text.at_line_end()) refuse(excerpt(keyword) + " has fewer values than there are FIELDS");
    read(field);
  }
  if (!text.at_line_end()) refuse(excerpt(keyword) + " has more values than there are FIELDS");
}

void find_pcd_coordinates(std::vector<PcdField>& fields) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::string_view name = std::string_view("xyz").substr(axis, 1);
    const auto field = std::ranges::find_if(
        fields, [&](const PcdField& each) { return is_keyword(each.name, name); });
    if (field == fields.end()) refuse("the FIELDS have no " + excerpt(name));
    const bool is_float = field->type == 'f';
    if (field->count != 1 || (!is_float && field->type != 'i' && field->type != 'u') ||
        !std::has_single_bit(static_cast<std::uint64_t>(field->size)) ||
        (is_float && field->size < 4))
      refuse("the SIZE, TYPE and COUNT of the field " + excerpt(name) +
             " are not those of a number");
    field->axis = axis;
  }
}

/// Leaves `text` just after the word that follows `DATA`.
PcdHeader read_pcd_header(TextReader& text) {
  constexpr auto most_points = static_cast<std::int64_t>(max_samples);
  constexpr std::int64_t most_values = 1 << 20;
  PcdHeader header;
  std::vector<PcdField>& fields = header.fields;
  std::optional<std::int64_t> points, width;
  std::int64_t height = 1;
  for (;; text.next_line()) {
    if (!text.find_content()) refuse("the file is cut off before 'DATA'");
    const std::string_view word = text.word();
    const std::string keyword = lower_case(word);
    if (keyword == "fields" || keyword == "columns") {
      for (fields.clear(); !text.at_line_end();) fields.push_back({text.word()});
    } else if (keyword == "size") {
      read_for_each_field(text, word, fields,
                          [&](PcdField& f) { f.size = pcd_count(text, word, 8); });
    } else if (keyword == "type") {
      read_for_each_field(text, word, fields,
                          [&](PcdField& f) { f.type = lower_case(text.word()[0]); });
    } else if (keyword == "count") {
      read_for_each_field(text, word, fields,
                          [&](PcdField& f) { f.count = pcd_count(text, word, most_values); });
    } else if (keyword == "width") {
      width = pcd_count(text, word, most_points);
    } else if (keyword == "height") {
      height = pcd_count(text, word, most_points);
    } else if (keyword == "points") {
      points = pcd_count(text, word, most_points);
    } else if (keyword == "data") {
      header.encoding = text.word();
      if (header.encoding.empty()) refuse("the file is cut off after 'DATA'");
      break;
    } else if (keyword != "version" && keyword != "viewpoint") {
      refuse(excerpt(word) + " is not a keyword of a PCD header");
    }
  }
  if (!points && !width) refuse("the header has neither POINTS nor WIDTH");
  header.points = points ? *points : *width * height;
  if (width && *width * height != header.points) {
    refuse("the header's count of " + std::to_string(header.points) +
           " POINTS is not its WIDTH times its HEIGHT");
  }
  find_pcd_coordinates(fields);
  return header;
}

std::vector<Point> read_pcd_text(TextReader& text, const PcdHeader& header) {
  check_count(header.points, "points", sizeof "0 0 0", text.rest().size());
  std::vector<Point> points(header.points);
  for (Point& point : points) {
    if (!text.find_content()) refuse("the file is cut off before its last point");
    for (const PcdField& field : header.fields) {
      if (field.axis >= 0) point[field.axis] = text.real();
      // Padding, which is named "_", is not written as text.
      for (std::int64_t i = 0; i < field.count && field.axis < 0 && field.name != "_"; ++i) {
        if (text.word().empty()) text.real();
      }
    }
    if (!text.at_line_end()) refuse("the line has more values than the header declares");
  }
  if (text.find_content()) refuse_surplus();
  return points;
}

double pcd_number(const PcdField& field, BinaryReader reader) {
  if (field.type == 'f') return field.size == 4 ? reader.read<float>() : reader.read<double>();
  const auto whole = [&]<class Signed>(Signed value) {
    return field.type == 'i'
               ? static_cast<double>(value)
               : static_cast<double>(static_cast<std::make_unsigned_t<Signed>>(value));
  };
  if (field.size == 1) return whole(reader.read<std::int8_t>());
  if (field.size == 2) return whole(reader.read<std::int16_t>());
  return field.size == 4 ? whole(reader.read<std::int32_t>()) : whole(reader.read<std::int64_t>());
}

/// `data` holds each point in turn, or if it `is_by_field`, all values of each field in turn.
std::vector<Point> pcd_points(std::string_view data, const PcdHeader& header, bool is_by_field) {
  std::vector<Point> points(header.points);
  std::size_t start = 0;
  for (const PcdField& field : header.fields) {
    const std::size_t stride = is_by_field ? field.bytes() : header.point_bytes();
    for (std::size_t i = 0; i < points.size() && field.axis >= 0; ++i)
      points[i][field.axis] = pcd_number(field, {data, start + i * stride, std::endian::little});
    start += field.bytes() * (is_by_field ? points.size() : 1);
  }
  return points;
}

std::string unpacked_pcd_data(BinaryReader& reader, const PcdHeader& header) {
  // LZF writes at most 264 bytes for 3.
  constexpr std::uint64_t most_expansion = 88;
  const auto packed_size = reader.read<std::uint32_t>(), size = reader.read<std::uint32_t>();
  if (packed_size > reader.rest().size()) {
    refuse("the file is cut off: it declares " + std::to_string(packed_size) +
           " bytes of compressed data, but has " + std::to_string(reader.rest().size()));
  }
  const std::string_view packed = reader.take(packed_size);
  if (size / header.point_bytes() != static_cast<std::size_t>(header.points) ||
      size % header.point_bytes() != 0 || size > most_expansion * packed_size) {
    refuse("the compressed data cannot hold the header's count of " +
           std::to_string(header.points) + " points");
  }
#if GRAZE_HAS_LZF
  std::string data(size, '\0');
  if (size > 0 && lzf_decompress(packed.data(), packed_size, data.data(), size) != size)
    refuse("the compressed data is damaged");
  return data;
#else
  static_cast<void>(packed);
  refuse_without_library("Compressed PCD", "liblzf");
#endif
}

}  // namespace

std::vector<Point> read_pcd(std::string_view bytes) {
  std::string storage;
  bytes = narrowed(bytes, storage);
  TextReader text(bytes);
  const PcdHeader header = with_place_of(text, [&] { return read_pcd_header(text); });
  if (is_keyword(header.encoding, "ascii"))
    return with_place_of(text, [&] { return read_pcd_text(text, header); });
  const bool is_compressed = is_keyword(header.encoding, "binary_compressed");
  if (!is_compressed && !is_keyword(header.encoding, "binary"))
    refuse(excerpt(header.encoding) + " is not a kind of DATA");

  BinaryReader reader(bytes, start_of_binary_data(bytes, text), std::endian::little);
  return with_place_of(reader, [&] {
    std::string unpacked;
    if (is_compressed) unpacked = unpacked_pcd_data(reader, header);
    if (!is_compressed)
      check_count(header.points, "points", header.point_bytes(), reader.rest().size());
    const std::string_view data =
        is_compressed ? unpacked : reader.take(header.points * header.point_bytes());
    if (!is_padding(reader.rest())) refuse_surplus();
    return pcd_points(data, header, is_compressed);
  });
}

}  // namespace graze::detail
