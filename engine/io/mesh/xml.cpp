#include "io/mesh/xml.hpp"

#include <algorithm>
#include <new>

#include "io/encoding.hpp"
#include "io/mesh/text_reader.hpp"

namespace graze::detail {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

TextReader xml_values(std::string_view text) {
  // The text reader would take the mark for a comment.
  if (text.find('#') != std::string_view::npos) refuse("a value is not a finite number");
  return TextReader(text);
}

double next_xml_number(TextReader& values, bool has_commas) {
  if (!has_commas) return values.real();
  std::string word(values.word());
  if (std::ranges::count(word, ',') == 1 && word.find('.') == std::string::npos) {
    word[word.find(',')] = '.';
  }
  return TextReader(word).real();
}

template <class Read>
auto only_value_in(std::string_view text, const Read& read) {
  TextReader values = xml_values(text);
  if (!values.find_content()) refuse("a number is missing");
  const auto value = read(values);
  if (values.find_content()) refuse(excerpt(text) + " is not one number");
  return value;
}

}  // namespace

XmlFile::XmlFile(std::string_view bytes, std::string_view root_name) : text_(utf8_xml(bytes)) {
  const pugi::xml_parse_result result =
      document_.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result) {
    const bool is_at_end =
        result.offset + 1 >= std::ssize(text_) && result.status != pugi::status_no_document_element;
    refuse(place(result.offset) + (is_at_end ? ": the file is cut off"
                                             : ": bad XML: " + lower_case(result.description())));
  }
  if (name_of(root()) != root_name) {
    refuse("expected " + excerpt(root_name) + ", but found " + excerpt(root().name()));
  }
  if (const pugi::xml_node second = root().next_sibling()) {
    refuse(place(second.offset_debug()) + ": bad XML: there is a second root element");
  }
}

std::string XmlFile::place(std::ptrdiff_t offset) const {
  TextReader text(text_);
  text.skip(std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text_)));
  return text.place();
}

std::string_view name_of(pugi::xml_node element) { return without_prefix(element.name()); }

pugi::xml_node child_of(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return name_of(child) == name; });
}

std::string_view attribute_of(pugi::xml_node element, std::string_view name) {
  return element
      .find_attribute([&](pugi::xml_attribute each) { return without_prefix(each.name()) == name; })
      .value();
}

std::string text_of(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node piece : element) text.append(piece.value()).push_back(' ');
  return text;
}

std::vector<double> numbers_in(std::string_view text) {
  const bool has_commas = text.find(',') != std::string_view::npos;
  std::vector<double> numbers;
  for (TextReader values = xml_values(text); values.find_content();) {
    numbers.push_back(next_xml_number(values, has_commas));
  }
  return numbers;
}

double number_in(std::string_view text) {
  const bool has_commas = text.find(',') != std::string_view::npos;
  return only_value_in(text,
                       [&](TextReader& values) { return next_xml_number(values, has_commas); });
}

std::vector<std::int64_t> integers_in(std::string_view text) {
  std::vector<std::int64_t> integers;
  for (TextReader values = xml_values(text); values.find_content();) {
    integers.push_back(values.integer());
  }
  return integers;
}

std::int64_t integer_in(std::string_view text) {
  return only_value_in(text, [](TextReader& values) { return values.integer(); });
}

}  // namespace graze::detail
