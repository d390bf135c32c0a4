#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "io/scene/json_field.hpp"

namespace graze::detail::scene_json {

/// How a scene refers to its bodies, or to its joints: by a name that only one of them has, or by
/// the number of a place in their list.
class NameIndex {
 public:
  /// `list` is the key of the list, for messages. An empty name refers to nothing.
  NameIndex(std::string list, std::vector<std::string> names);

  /// For `SceneFile::bodies` or `SceneFile::joints`.
  template <class Item>
  static NameIndex of(std::string list, const std::vector<Item>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Item& item : items) names.push_back(item.options.name);
    return {std::move(list), std::move(names)};
  }

  /// Throws `Error` with the key's path, unless the reference is to exactly one item.
  std::size_t place_of(const Field& reference) const;
  /// The name where that is enough, and otherwise the number.
  Json reference_to(std::size_t place) const;

 private:
  std::string list_;
  std::vector<std::string> names_;
  std::map<std::string, std::vector<std::size_t>> places_;
};

}  // namespace graze::detail::scene_json
