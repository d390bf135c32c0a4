#include <cmath>
#include <map>
#include <numbers>
#include <utility>

#include "io/faults.hpp"
#include "io/mesh/collada/collada_geometry.hpp"
#include "io/mesh/readers.hpp"
#include "io/mesh/scene_graph.hpp"

namespace graze::detail {
namespace {

NodeTransform turn_about(const Point& axis, double degrees) {
  const double length = std::hypot(axis[0], axis[1], axis[2]);
  if (length == 0) return {};
  // Both halves of the quaternion come from a sine, so that they are equal at a quarter turn and
  // one is zero at a half turn.
  const double half = std::remainder(degrees, 360) / 2;
  const auto sine = [](double angle) { return std::sin(angle * std::numbers::pi / 180); };
  const double factor = sine(half) / length;
  return NodeTransform::rotation(sine(90 - std::abs(half)),
                                 {axis[0] * factor, axis[1] * factor, axis[2] * factor});
}

/// The identity for an element that is no transform.
NodeTransform collada_transform(const XmlElement& element) {
  std::vector<double> values;
  const auto is = [&](std::string_view kind, std::size_t count) {
    if (element.name != kind) return false;
    values = numbers_in(element);
    if (values.size() != count)
      refuse(excerpt(kind) + " needs " + std::to_string(count) + " values");
    return true;
  };
  if (is("translate", 3)) return NodeTransform::translation({values[0], values[1], values[2]});
  if (is("scale", 3)) return NodeTransform::scaling({values[0], values[1], values[2]});
  if (is("rotate", 4)) return turn_about({values[0], values[1], values[2]}, values[3]);
  if (is("matrix", 16) || is("bind_shape_matrix", 16)) return NodeTransform::of_matrix(values);
  return {};
}

class ColladaParser {
 public:
  explicit ColladaParser(const XmlElement& root) : document_(root) {}

  FileMesh parse() && {
    SceneNode top;
    const double unit = document_.metres_per_unit();
    top.transform = NodeTransform::scaling({unit, unit, unit});
    for (const XmlElement& element : visual_scene().children) {
      if (element.name == "node") top.children.push_back(nodes_.number_of(element));
    }
    // Reading a node may add more to the list.
    std::vector<SceneNode> nodes;
    while (nodes.size() < nodes_.list.size())
      nodes.push_back(read_node(*nodes_.list[nodes.size()]));
    nodes.push_back(std::move(top));
    return flatten(nodes, decode_collada_geometries(document_, geometries_.list));
  }

 private:
  /// Numbers elements by first use.
  struct UsedElements {
    std::vector<const XmlElement*> list;
    std::map<const XmlElement*, std::size_t> numbers;

    std::size_t number_of(const XmlElement& element) {
      const auto [entry, is_new] = numbers.try_emplace(&element, list.size());
      if (is_new) list.push_back(&element);
      return entry->second;
    }
  };

  const XmlElement& visual_scene() const {
    const XmlElement* scene = document_.root().child("scene");
    const XmlElement* chosen = scene != nullptr ? scene->child("instance_visual_scene") : nullptr;
    if (chosen != nullptr) return document_.target("visual_scene", chosen->attribute("url"));
    const XmlElement* library = document_.root().child("library_visual_scenes");
    const XmlElement* first = library != nullptr ? library->child("visual_scene") : nullptr;
    if (first == nullptr) refuse("the file has no scene, so it has no faces");
    return *first;
  }

  SceneNode read_node(const XmlElement& element) {
    SceneNode node;
    node.name = element.attribute(element.attribute("name").empty() ? "id" : "name");
    for (const XmlElement& child : element.children) {
      with_place_of(child, [&] { add_to_node(child, node); });
    }
    if (node.transform) {
      node.transform = document_.to_root(element) * *node.transform * document_.from_root(element);
    }
    return node;
  }

  void add_to_node(const XmlElement& element, SceneNode& node) {
    const std::string_view url = element.attribute("url");
    if (element.name == "node") {
      node.children.push_back(nodes_.number_of(element));
    } else if (element.name == "instance_node") {
      node.children.push_back(nodes_.number_of(document_.target("node", url)));
    } else if (element.name == "instance_geometry") {
      add_geometry(url, {}, node);
    } else if (element.name == "instance_controller") {
      add_controlled_geometry(url, node);
    } else if (element.name == "lookat" || element.name == "skew") {
      node.transform.reset();
    } else if (node.transform) {
      node.transform = *node.transform * collada_transform(element);
    }
  }

  /// Adds the shape in which a skin was bound. It may be the skin of a morph.
  void add_controlled_geometry(std::string_view url, SceneNode& node) {
    NodeTransform bound;
    for (const std::string_view kind : {"skin", "morph"}) {
      const XmlElement* controller = document_.lookup("controller", url);
      const XmlElement* step = controller != nullptr ? controller->child(kind) : nullptr;
      if (step == nullptr) continue;
      url = step->attribute("source");
      if (const XmlElement* matrix = step->child("bind_shape_matrix")) {
        bound = document_.to_root(*step) * collada_transform(*matrix) * document_.from_root(*step);
      }
    }
    add_geometry(url, bound, node);
  }

  void add_geometry(std::string_view url, const NodeTransform& transform, SceneNode& node) {
    const XmlElement& geometry = document_.target("geometry", url);
    for (const std::string_view solid : {"convex_mesh", "brep"}) {
      if (geometry.child(solid) == nullptr) continue;
      refuse(excerpt(solid) + " is not read: export a mesh", ErrorCode::unsupported);
    }
    if (geometry.child("mesh") == nullptr) return;
    node.geometries.push_back({geometries_.number_of(geometry), transform});
  }

  ColladaDocument document_;
  UsedElements nodes_;
  UsedElements geometries_;
};

}  // namespace

FileMesh read_collada(std::string_view bytes) {
  const XmlElement root = parse_xml(bytes);
  if (root.name != "COLLADA") refuse("expected 'COLLADA', but found " + excerpt(root.name));
  return ColladaParser(root).parse();
}

}  // namespace graze::detail
