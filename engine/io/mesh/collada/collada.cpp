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
NodeTransform collada_transform(pugi::xml_node element) {
  std::vector<double> values;
  const auto is = [&](std::string_view kind, std::size_t count) {
    if (name_of(element) != kind) return false;
    values = numbers_in(text_of(element));
    if (values.size() != count) {
      refuse(excerpt(kind) + " needs " + std::to_string(count) + " values");
    }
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
  explicit ColladaParser(const XmlFile& file) : document_(file) {}

  FileMesh parse() && {
    SceneNode top;
    const double unit = document_.metres_per_unit();
    top.transform = NodeTransform::scaling({unit, unit, unit});
    for (const pugi::xml_node element : visual_scene()) {
      if (name_of(element) == "node") top.children.push_back(nodes_.number_of(element));
    }
    // Reading a node may add more to the list.
    std::vector<SceneNode> nodes;
    while (nodes.size() < nodes_.list.size()) {
      nodes.push_back(read_node(nodes_.list[nodes.size()]));
    }
    nodes.push_back(std::move(top));
    return flatten(nodes, decode_collada_geometries(document_, geometries_.list));
  }

 private:
  /// Numbers elements by first use.
  struct UsedElements {
    std::vector<pugi::xml_node> list;
    std::map<pugi::xml_node, std::size_t> numbers;

    std::size_t number_of(pugi::xml_node element) {
      const auto [entry, is_new] = numbers.try_emplace(element, list.size());
      if (is_new) list.push_back(element);
      return entry->second;
    }
  };

  pugi::xml_node visual_scene() const {
    const pugi::xml_node scene = child_of(document_.file().root(), "scene");
    const pugi::xml_node chosen = child_of(scene, "instance_visual_scene");
    if (chosen) return document_.target("visual_scene", attribute_of(chosen, "url"));
    const pugi::xml_node library = child_of(document_.file().root(), "library_visual_scenes");
    const pugi::xml_node first = child_of(library, "visual_scene");
    if (!first) refuse("the file has no scene, so it has no faces");
    return first;
  }

  SceneNode read_node(pugi::xml_node element) {
    SceneNode node;
    node.name = attribute_of(element, attribute_of(element, "name").empty() ? "id" : "name");
    for (const pugi::xml_node child : element) {
      document_.file().at(child, [&] { add_to_node(child, node); });
    }
    if (node.transform) {
      node.transform = document_.to_root(element) * *node.transform * document_.from_root(element);
    }
    return node;
  }

  void add_to_node(pugi::xml_node element, SceneNode& node) {
    const std::string_view url = attribute_of(element, "url");
    if (name_of(element) == "node") {
      node.children.push_back(nodes_.number_of(element));
    } else if (name_of(element) == "instance_node") {
      node.children.push_back(nodes_.number_of(document_.target("node", url)));
    } else if (name_of(element) == "instance_geometry") {
      add_geometry(url, {}, node);
    } else if (name_of(element) == "instance_controller") {
      add_controlled_geometry(url, node);
    } else if (name_of(element) == "lookat" || name_of(element) == "skew") {
      node.transform.reset();
    } else if (node.transform) {
      node.transform = *node.transform * collada_transform(element);
    }
  }

  /// Adds the shape in which a skin was bound. It may be the skin of a morph.
  void add_controlled_geometry(std::string_view url, SceneNode& node) {
    NodeTransform bound;
    for (const std::string_view kind : {"skin", "morph"}) {
      const pugi::xml_node controller = document_.lookup("controller", url);
      const pugi::xml_node step = child_of(controller, kind);
      if (!step) continue;
      url = attribute_of(step, "source");
      if (const pugi::xml_node matrix = child_of(step, "bind_shape_matrix")) {
        bound = document_.to_root(step) * collada_transform(matrix) * document_.from_root(step);
      }
    }
    add_geometry(url, bound, node);
  }

  void add_geometry(std::string_view url, const NodeTransform& transform, SceneNode& node) {
    const pugi::xml_node geometry = document_.target("geometry", url);
    for (const std::string_view solid : {"convex_mesh", "brep"}) {
      if (!child_of(geometry, solid)) continue;
      refuse(excerpt(solid) + " is not read: export a mesh", ErrorCode::unsupported);
    }
    if (!child_of(geometry, "mesh")) return;
    node.geometries.push_back({geometries_.number_of(geometry), transform});
  }

  ColladaDocument document_;
  UsedElements nodes_;
  UsedElements geometries_;
};

}  // namespace

FileMesh read_collada(std::string_view bytes) {
  const XmlFile file(bytes, "COLLADA");
  return ColladaParser(file).parse();
}

}  // namespace graze::detail
