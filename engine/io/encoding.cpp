#include "io/encoding.hpp"

#include <array>
#include <bit>
#include <charconv>

namespace graze::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view filling_bytes = "\0\x1a \t\r\n"sv;
constexpr char32_t byte_order_mark = 0xfeff;
constexpr char32_t replacement_character = 0xfffd;

struct WideEncoding {
  std::size_t unit_size;
  bool big_endian;

  char32_t unit(std::string_view bytes, std::size_t index) const {
    char32_t value = 0;
    for (std::size_t i = 0; i < unit_size; ++i) {
      const std::size_t byte = index * unit_size + (big_endian ? i : unit_size - 1 - i);
      value = value << 8 | static_cast<unsigned char>(bytes[byte]);
    }
    return value;
  }

  /// Without a mark, wide text is known by a start in ASCII.
  bool matches(std::string_view bytes) const {
    if (bytes.size() < 2 * unit_size) return false;
    const auto is_ascii = [&](std::size_t i) { return unit(bytes, i) - 1 < 127; };
    return unit(bytes, 0) == byte_order_mark || (is_ascii(0) && is_ascii(1));
  }
};

// UTF-32 is tried first, since its little-endian mark starts with that of UTF-16.
constexpr std::array<WideEncoding, 4> wide_encodings{
    {{4, false}, {4, true}, {2, false}, {2, true}}};

bool is_scalar_value(char32_t code) { return code < 0xd800 || (code > 0xdfff && code < 0x110000); }

int utf8_length(char32_t code) {
  return 1 + int{code >= 0x80} + int{code >= 0x800} + int{code >= 0x10000};
}

void append_utf8(char32_t code, std::string& text) {
  constexpr std::array<char32_t, 4> lead_bits{0, 0xc0, 0xe0, 0xf0};
  int rest = utf8_length(code) - 1;
  text += static_cast<char>(lead_bits[rest] | code >> 6 * rest);
  while (rest-- > 0) text += static_cast<char>(0x80 | (code >> 6 * rest & 0x3f));
}

std::string wide_to_utf8(std::string_view bytes, WideEncoding encoding) {
  const std::size_t units = bytes.size() / encoding.unit_size;
  std::string text;
  text.reserve(units);
  for (std::size_t i = 0; i < units; ++i) {
    char32_t code = encoding.unit(bytes, i);
    if (code >> 10 == 0x36 && i + 1 < units && encoding.unit(bytes, i + 1) >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3ff) << 10 | (encoding.unit(bytes, ++i) & 0x3ff));
    }
    append_utf8(is_scalar_value(code) ? code : replacement_character, text);
  }
  return text;
}

bool is_utf8(std::string_view text) {
  for (std::size_t i = 0; i < text.size();) {
    const auto lead = static_cast<unsigned char>(text[i++]);
    const int length = std::countl_one(lead);
    if (length == 0) continue;
    if (length == 1 || length > 4) return false;
    char32_t code = lead & 0x7f >> length;
    for (int k = 1; k < length; ++k) {
      if (i == text.size() || (text[i] & 0xc0) != 0x80) return false;
      code = code << 6 | (text[i++] & 0x3f);
    }
    if (!is_scalar_value(code) || utf8_length(code) != length) return false;
  }
  return true;
}

}  // namespace

std::string_view narrowed(std::string_view bytes, std::string& storage) {
  for (const WideEncoding& encoding : wide_encodings) {
    if (!encoding.matches(bytes)) continue;
    storage = wide_to_utf8(bytes, encoding);
    bytes = storage;
    break;
  }
  while (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  return bytes;
}

std::string valid_utf8(std::string_view text) {
  if (is_utf8(text)) return std::string(text);
  std::string converted;
  for (const unsigned char byte : text) append_utf8(byte, converted);
  return converted;
}

std::string_view without_padding(std::string_view text) {
  const std::size_t content_end = text.find_last_not_of(filling_bytes) + 1;
  return text.substr(0, text.find_first_of("\0\x1a"sv, content_end));
}

bool is_padding(std::string_view bytes) {
  return bytes.find_first_not_of(filling_bytes) == std::string_view::npos ||
         bytes.find_first_not_of(bytes.front()) == std::string_view::npos;
}

std::string percent_decoded(std::string_view uri) {
  std::string decoded;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = uri.data() + i + 1;
    const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += is_escape ? static_cast<char>(byte) : uri[i];
    if (is_escape) i += 2;
  }
  return decoded;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = lower_case(c);
  return lowered;
}

}  // namespace graze::detail
