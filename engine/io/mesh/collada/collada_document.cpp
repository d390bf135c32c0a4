#include "io/mesh/collada/collada_document.hpp"

#include <cmath>

#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/mesh/text_reader.hpp"

namespace graze::detail {

ColladaDocument::ColladaDocument(const XmlElement& root)
    : root_(root), root_asset_(asset_of(root, Asset())) {
  index(root, root_asset_);
}

ColladaDocument::Asset ColladaDocument::asset_of(const XmlElement& element, Asset inherited) {
  const XmlElement* asset = element.child("asset");
  if (asset == nullptr) return inherited;
  if (const XmlElement* unit = asset->child("unit")) {
    inherited.metres = with_place_of(*unit, [&] {
      const std::string_view text = unit->attribute("meter");
      const double metres = text.empty() ? 1 : TextReader(text).real();
      if (!(metres > 0 && std::isfinite(metres))) refuse("the unit is not a positive length");
      return metres;
    });
  }
  if (const XmlElement* axis = asset->child("up_axis")) {
    const std::size_t letter = axis->text.find_first_of("XYZ");
    if (letter != std::string::npos) inherited.up_axis = axis->text[letter] - 'X';
  }
  return inherited;
}

void ColladaDocument::index(const XmlElement& parent, const Asset& inherited) {
  for (const XmlElement& element : parent.children) {
    if (element.name == "extra") continue;
    if (const std::string_view id = element.attribute("id"); !id.empty()) {
      by_id_.try_emplace({element.name, id, &parent}, &element);
      by_id_.try_emplace({element.name, id, nullptr}, &element);
    }
    const Asset asset = asset_of(element, inherited);
    if (asset != root_asset_) other_assets_.emplace(&element, asset);
    index(element, asset);
  }
}

const XmlElement* ColladaDocument::lookup(std::string_view kind, std::string_view url,
                                          const XmlElement* near) const {
  if (!url.starts_with('#')) return nullptr;
  for (const std::string& id : {std::string(url.substr(1)), percent_decoded(url.substr(1))}) {
    for (const XmlElement* parent : {near, static_cast<const XmlElement*>(nullptr)}) {
      const auto found = by_id_.find({kind, id, parent});
      if (found != by_id_.end()) return found->second;
    }
  }
  return nullptr;
}

const XmlElement& ColladaDocument::target(std::string_view kind, std::string_view url,
                                          const XmlElement* near) const {
  const XmlElement* found = lookup(kind, url, near);
  if (found != nullptr) return *found;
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

NodeTransform ColladaDocument::to_root(const XmlElement& element) const {
  const auto other = other_assets_.find(&element);
  return other == other_assets_.end() ? NodeTransform() : conversion(other->second, root_asset_);
}

NodeTransform ColladaDocument::from_root(const XmlElement& element) const {
  const auto other = other_assets_.find(&element);
  return other == other_assets_.end() ? NodeTransform() : conversion(root_asset_, other->second);
}

}  // namespace graze::detail
