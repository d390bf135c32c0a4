#pragma once

#include <string>
#include <string_view>

namespace graze::detail {

/// A whole text file as valid UTF-8, with no byte order mark and no padding. The bytes may be
/// UTF-8, UTF-16 or UTF-32, with or without a mark, or Latin-1.
std::string utf8_text(std::string_view bytes);

/// The same for XML, which may also be in any code page that its declaration names and ICU knows.
std::string utf8_xml(std::string_view bytes);

/// Drops a byte order mark, and turns UTF-16 or UTF-32 into UTF-8, which `storage` then holds.
/// Other bytes stay as they are, so binary data may follow a text header. Refuses wide text to
/// which numbers were appended as 8-bit text.
std::string_view narrowed(std::string_view bytes, std::string& storage);

/// The text itself if it is valid UTF-8, or else its reading as Latin-1, as Windows extends it.
std::string valid_utf8(std::string_view text);

/// Drops the NUL or Ctrl-Z bytes that fill a file's last block, and any blanks among them.
std::string_view without_padding(std::string_view text);

/// Whether bytes left after the data are mere filling: blanks, or one byte repeated.
bool is_padding(std::string_view bytes);

/// Replaces each `%20` or the like in a URI with its byte.
std::string percent_decoded(std::string_view uri);

/// Changes ASCII letters alone, whatever the locale.
constexpr char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
std::string lower_case(std::string_view text);

/// Whether `word` is the lower-case `keyword`, in any case.
inline bool is_keyword(std::string_view word, std::string_view keyword) {
  if (word.size() != keyword.size()) return false;
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (lower_case(word[i]) != keyword[i]) return false;
  }
  return true;
}

}  // namespace graze::detail
