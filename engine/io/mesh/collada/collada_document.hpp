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
  /// `root` must outlive this.
  explicit ColladaDocument(const XmlElement& root);

  const XmlElement& root() const { return root_; }
  double metres_per_unit() const { return root_asset_.metres; }

  /// The element of a kind that `url` names, or null. A child of `near` comes before any other.
  const XmlElement* lookup(std::string_view kind, std::string_view url,
                           const XmlElement* near = nullptr) const;
  /// The same, but it refuses a missing one.
  const XmlElement& target(std::string_view kind, std::string_view url,
                           const XmlElement* near = nullptr) const;

  /// Any element may have a unit and an up axis of its own. For a node, a geometry or a skin, these
  /// turn its coordinates into those of the root, and back.
  NodeTransform to_root(const XmlElement& element) const;
  NodeTransform from_root(const XmlElement& element) const;

 private:
  struct Asset {
    double metres = 1;
    int up_axis = 1;

    bool operator==(const Asset&) const = default;
  };

  static Asset asset_of(const XmlElement& element, Asset inherited);
  static NodeTransform conversion(const Asset& from, const Asset& to);
  void index(const XmlElement& parent, const Asset& inherited);

  const XmlElement& root_;
  Asset root_asset_;
  std::map<const XmlElement*, Asset> other_assets_;
  // By kind, id and parent, since exporters reuse ids. The first of a kind and id is also listed
  // under no parent.
  std::map<std::tuple<std::string_view, std::string_view, const XmlElement*>, const XmlElement*>
      by_id_;
};

}  // namespace graze::detail
