#include "io/mesh/collada/collada_document.hpp"

#include <cmath>

#include "io/encoding.hpp"
#include "io/faults.hpp"

namespace graze::detail {

ColladaDocument::ColladaDocument(const XmlFile& file)
    : file_(file), root_asset_(asset_of(file.root(), Asset())) {
  index(file.root(), root_asset_, 1);
}

ColladaDocument::Asset ColladaDocument::asset_of(pugi::xml_node element, Asset inherited) const {
  const pugi::xml_node asset = child_of(element, "asset");
  if (!asset) return inherited;
  if (const pugi::xml_node unit = child_of(asset, "unit")) {
    inherited.metres = file_.at(unit, [&] {
      const std::string_view text = attribute_of(unit, "meter");
      const double metres = text.empty() ? 1 : number_in(text);
      if (!(metres > 0 && std::isfinite(metres))) refuse("the unit is not a positive length");
      return metres;
    });
  }
  if (const pugi::xml_node axis = child_of(asset, "up_axis")) {
    const std::string text = text_of(axis);
    const std::size_t letter = text.find_first_of("XYZ");
    if (letter != std::string::npos) inherited.up_axis = text[letter] - 'X';
  }
  return inherited;
}

void ColladaDocument::index(pugi::xml_node parent, const Asset& inherited, std::size_t depth) {
  if (depth > max_nesting) refuse_nesting();
  for (const pugi::xml_node element : parent) {
    if (element.type() != pugi::node_element || name_of(element) == "extra") continue;
    if (const std::string_view id = attribute_of(element, "id"); !id.empty()) {
      by_id_.try_emplace({name_of(element), id, parent}, element);
      by_id_.try_emplace({name_of(element), id, {}}, element);
    }
    const Asset asset = asset_of(element, inherited);
    if (asset != root_asset_) other_assets_.emplace(element, asset);
    index(element, asset, depth + 1);
  }
}

pugi::xml_node ColladaDocument::lookup(std::string_view kind, std::string_view url,
                                       pugi::xml_node near) const {
  if (!url.starts_with('#')) return {};
  for (const std::string& id : {std::string(url.substr(1)), percent_decoded(url.substr(1))}) {
    for (const pugi::xml_node parent : {near, pugi::xml_node()}) {
      const auto found = by_id_.find({kind, id, parent});
      if (found != by_id_.end()) return found->second;
    }
  }
  return {};
}

pugi::xml_node ColladaDocument::target(std::string_view kind, std::string_view url,
                                       pugi::xml_node near) const {
  const pugi::xml_node found = lookup(kind, url, near);
  if (found) return found;
  if (url.find('#') != std::string_view::npos && !url.starts_with('#')) {
    refuse(excerpt(url) + " is a link to another file, which is not read: export one file",
           ErrorCode::unsupported);
  }
  refuse("the file has no " + std::string(kind) + " " + excerpt(url));
}

NodeTransform ColladaDocument::conversion(const Asset& from, const Asset& to) {
  // For X_UP, Y_UP and Z_UP: the directions to the right, up, and towards the viewer.
  constexpr std::array<std::array<Point, 3>, 3> directions{{{{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}},
                                                            {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                                                            {{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}}}};
  NodeTransform result = NodeTransform::scaling({0, 0, 0});
  for (int k = 0; k < 3; ++k) {
    const Point &before = directions[from.up_axis][k], &after = directions[to.up_axis][k];
    for (int i = 0; i < 9; ++i) {
      result.rows[i / 3][i % 3] += after[i / 3] * before[i % 3] * (from.metres / to.metres);
    }
  }
  return result;
}

NodeTransform ColladaDocument::to_root(pugi::xml_node element) const {
  const auto other = other_assets_.find(element);
  return other == other_assets_.end() ? NodeTransform() : conversion(other->second, root_asset_);
}

NodeTransform ColladaDocument::from_root(pugi::xml_node element) const {
  const auto other = other_assets_.find(element);
  return other == other_assets_.end() ? NodeTransform() : conversion(root_asset_, other->second);
}

}  // namespace graze::detail
