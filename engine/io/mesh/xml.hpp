#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace graze::detail {

struct XmlElement {
  std::string name;
  std::map<std::string, std::string, std::less<>> attributes;
  std::string text;
  std::vector<XmlElement> children;
  std::size_t line = 0;

  /// Empty if absent.
  std::string_view attribute(std::string_view key) const;
  /// The first child of that name, or null.
  const XmlElement* child(std::string_view child_name) const;
  std::string place() const { return "line " + std::to_string(line); }
};

/// Returns the root element. Refuses nesting beyond `max_nesting`, and loads no outside entity.
XmlElement parse_xml(std::string_view bytes);

}  // namespace graze::detail
