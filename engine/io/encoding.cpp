#include "io/encoding.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/utf8.h>

#include <charconv>
#include <cstdint>
#include <limits>
#include <memory>
#include <new>
#include <span>

#include "io/faults.hpp"

namespace graze::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view filling_bytes = "\0\x1a \t\r\n"sv;

void check_icu(UErrorCode status) {
  if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  if (U_FAILURE(status)) refuse(std::string("cannot decode the text: ") + u_errorName(status));
}

std::string converted_to_utf8(std::string_view bytes, const char* encoding) {
  // ICU counts in 32 bits, and one byte may become three.
  if (bytes.size() > std::numeric_limits<std::int32_t>::max() / 3) {
    refuse("text of this size must be saved as UTF-8", ErrorCode::limit_exceeded);
  }
  std::string text(3 * bytes.size(), '\0');
  UErrorCode status = U_ZERO_ERROR;
  const std::int32_t size =
      ucnv_convert("UTF-8", encoding, text.data(), static_cast<std::int32_t>(text.size()),
                   bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  check_icu(status);
  text.resize(size);
  return text;
}

/// ICU's name for the form of UTF-16 or UTF-32 that the bytes are in, or else empty. Its guesses at
/// other encodings rest on the words of a language, which a file of numbers does not have.
std::string wide_encoding(std::string_view bytes) {
  // A longer sample would reach the binary data that can follow a header of one line.
  const std::string_view sample = bytes.substr(0, 12);
  // ICU gives this to UTF-16 that has no byte order mark, but two characters of ASCII.
  constexpr std::int32_t least_confidence = 30;
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UCharsetDetector, void (*)(UCharsetDetector*)> detector(
      ucsdet_open(&status), ucsdet_close);
  ucsdet_setText(detector.get(), sample.data(), static_cast<std::int32_t>(sample.size()), &status);
  check_icu(status);
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.get(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    if (ucsdet_getConfidence(match, &status) < least_confidence) break;
    const std::string_view name = ucsdet_getName(match, &status);
    if (name.starts_with("UTF-16") || name.starts_with("UTF-32")) return std::string(name);
  }
  return {};
}

/// Bytes that were appended to wide text decode as one long word of ideographs, which a reader
/// might pass over. True ideographs do not spell a row of numbers, as each vertex and face does.
void refuse_narrow_numbers(std::string_view wide) {
  constexpr int numbers_in_a_row = 3;
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  int numbers = 0;
  for (std::size_t i = 1, start = 0; i < wide.size(); ++i) {
    const char c = wide[i];
    if (!is_blank(c) && (c < ' ' || c > '~')) {
      numbers = 0;
      start = i + 1;
    } else if (is_blank(wide[i - 1]) && ((c >= '0' && c <= '9') || c == '-' || c == '.') &&
               ++numbers == numbers_in_a_row) {
      refuse("near byte " + std::to_string(start) +
             ": 8-bit text follows UTF-16 or UTF-32: save the whole file in one encoding");
    }
  }
}

/// The encoding that the first bytes of an XML file name, if they are a declaration in ASCII.
std::string declared_encoding(std::string_view xml) {
  if (!xml.starts_with("<?xml")) return {};
  xml = xml.substr(0, xml.find("?>"));
  const std::size_t quote = xml.find_first_of("\"'", xml.find("encoding"));
  if (quote == std::string_view::npos) return {};
  const std::string name = lower_case(xml.substr(quote + 1));
  return name.substr(0, name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-"));
}

/// Whether ICU has the encoding, and it is neither ASCII nor a form of Unicode. Exporters declare
/// those whatever they write.
bool is_code_page(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UConverter, void (*)(UConverter*)> converter(
      ucnv_open(name.c_str(), &status), ucnv_close);
  if (U_FAILURE(status) || ucnv_getMinCharSize(converter.get()) > 1) return false;
  const UConverterType type = ucnv_getType(converter.get());
  return type != UCNV_UTF8 && type != UCNV_US_ASCII;
}

}  // namespace

std::string_view narrowed(std::string_view bytes, std::string& storage) {
  if (const std::string encoding = wide_encoding(bytes); !encoding.empty()) {
    refuse_narrow_numbers(bytes);
    // Padding may end within a character, which would be read as U+FFFD.
    bytes.remove_suffix(bytes.size() % (encoding.starts_with("UTF-16") ? 2 : 4));
    storage = converted_to_utf8(bytes, encoding.c_str());
    bytes = storage;
  }
  while (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  return bytes;
}

std::string valid_utf8(std::string_view text) {
  for (std::size_t i = 0; i < text.size();) {
    UChar32 character = 0;
    U8_NEXT(text, i, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    if (character < 0) return converted_to_utf8(text, "windows-1252");
  }
  return std::string(text);
}

std::string utf8_text(std::string_view bytes) {
  std::string storage;
  return valid_utf8(without_padding(narrowed(bytes, storage)));
}

std::string utf8_xml(std::string_view bytes) {
  const std::string encoding = declared_encoding(bytes);
  if (encoding.empty() || !is_code_page(encoding)) return utf8_text(bytes);
  // Files that say Latin-1 use Windows' extension of it, as web pages do.
  return converted_to_utf8(without_padding(bytes),
                           encoding == "iso-8859-1" ? "windows-1252" : encoding.c_str());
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
