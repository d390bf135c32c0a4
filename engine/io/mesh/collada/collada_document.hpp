#pragma once

#include <map>
#include <string_view>
#include <tuple>

#include "io/mesh/scene_graph.hpp"
#include "io/mesh/xml.hpp"

namespace graze::detail {

/// What a COLLADA file's elements refer to: each other by id, and the `<asset>` that governs them.
class ColladaDocument {
 public:
  /// `file` must outlive this.
  explicit ColladaDocument(const XmlFile& file);

  const XmlFile& file() const { return file_; }
  double metres_per_unit() const { return root_asset_.metres; }

  /// The element of a kind that `url` names, or null. A child of `near` comes before any other.
  pugi::xml_node lookup(std::string_view kind, std::string_view url,
                        const pugi::xml_node near = {}) const;
  /// As `lookup`, but a missing element is refused.
  pugi::xml_node target(std::string_view kind, std::string_view url,
                        const pugi::xml_node near = {}) const;

  /// Any element may have a unit and an up axis of its own. For a node, a geometry or a skin, these
  /// turn its coordinates into those of the root, and back.
  NodeTransform to_root(pugi::xml_node element) const;
  NodeTransform from_root(pugi::xml_node element) const;

 private:
  struct Asset {
    double metres = 1;
    int up_axis = 1;

    bool operator==(const Asset&) const = default;
  };

  Asset asset_of(pugi::xml_node element, Asset inherited) const;
  static NodeTransform conversion(const Asset& from, const Asset& to);
  void index(pugi::xml_node parent, const Asset& inherited, std::size_t depth);

  const XmlFile& file_;
  Asset root_asset_;
  std::map<pugi::xml_node, Asset> other_assets_;
  // By kind, id and parent, since exporters reuse ids. The first of a kind and id is also listed
  // under no parent.
  std::map<std::tuple<std::string_view, std::string_view, pugi::xml_node>, pugi::xml_node> by_id_;
};

}  // namespace graze::detail
