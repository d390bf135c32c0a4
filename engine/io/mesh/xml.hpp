#pragma once

#include <cstddef>
#include <cstdint>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "io/faults.hpp"

namespace graze::detail {

/// An XML file as pugixml's tree, with what is needed to name an element's line in a message.
class XmlFile {
 public:
  /// Refuses bad XML, and a root element that is not called `root_name`. Loads no outside entity.
  XmlFile(std::string_view bytes, std::string_view root_name);

  pugi::xml_node root() const { return document_.document_element(); }

  /// Runs `read`, and starts the message of any `Error` with the line of `element`.
  template <class Read>
  auto at(pugi::xml_node element, const Read& read) const {
    return with_place([&] { return place(element.offset_debug()); }, read);
  }

 private:
  std::string place(std::ptrdiff_t offset) const;

  std::string text_;
  pugi::xml_document document_;
};

/// An element's name without the prefix of its namespace. It is empty for a node of text.
std::string_view name_of(pugi::xml_node element);
/// The first child with that name under any prefix, or a null node.
pugi::xml_node child_of(pugi::xml_node parent, std::string_view name);
/// The value of the attribute with that name under any prefix. It is empty if there is none.
std::string_view attribute_of(pugi::xml_node element, std::string_view name);
/// The element's own text, with a blank in place of any comment.
std::string text_of(pugi::xml_node element);

// XML separates numbers with blanks, so a comma within one is read as its decimal point. Exporters
// write that when they follow the user's locale. The numbers may be NaN or infinite.
std::vector<double> numbers_in(std::string_view text);
double number_in(std::string_view text);

std::vector<std::int64_t> integers_in(std::string_view text);
std::int64_t integer_in(std::string_view text);

}  // namespace graze::detail
