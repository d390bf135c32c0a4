#include "io/scene/name_index.hpp"

#include <utility>

namespace graze::detail::scene_json {

NameIndex::NameIndex(std::string list, std::vector<std::string> names)
    : list_(std::move(list)), names_(std::move(names)) {
  for (std::size_t i = 0; i < names_.size(); ++i) {
    if (!names_[i].empty()) places_[names_[i]].push_back(i);
  }
}

std::size_t NameIndex::place_of(const Field& reference) const {
  if (reference.value().is_number() && !names_.empty()) {
    return reference.whole_number(0, names_.size() - 1);
  }
  if (!reference.value().is_string()) reference.fail_expecting("a name in " + list_);
  const std::string name = shortened(json_text(reference.value()));
  const auto found = places_.find(reference.text());
  if (found == places_.end()) reference.fail("there is no " + name + " in " + list_);
  const std::vector<std::size_t>& places = found->second;
  if (places.size() > 1) {
    reference.fail(name + " is the name of both " + item_path(list_, places[0]) + " and " +
                   item_path(list_, places[1]));
  }
  return places[0];
}

Json NameIndex::reference_to(std::size_t place) const {
  const auto found = place < names_.size() ? places_.find(names_[place]) : places_.end();
  if (found != places_.end() && found->second.size() == 1) return found->first;
  return place;
}

}  // namespace graze::detail::scene_json
