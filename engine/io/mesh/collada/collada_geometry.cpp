#include "io/mesh/collada/collada_geometry.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "io/faults.hpp"
#include "io/mesh/holes.hpp"

namespace graze::detail {
namespace {

std::int64_t size_attribute(pugi::xml_node element, std::string_view key, std::int64_t absent) {
  const std::string_view text = attribute_of(element, key);
  const std::int64_t size = text.empty() ? absent : integer_in(text);
  if (size < 0 || size >= std::int64_t{1} << 31) refuse(excerpt(key) + " is out of range");
  return size;
}

void check_declared_count(pugi::xml_node element, std::size_t found) {
  const auto count = static_cast<std::int64_t>(found);
  const std::int64_t declared = size_attribute(element, "count", 0);
  if (declared == count) return;
  refuse("the count of " + excerpt(name_of(element)) + " is " + std::to_string(declared) +
         ", but it holds " + std::to_string(count));
}

pugi::xml_node required_child(pugi::xml_node parent, std::string_view name) {
  const pugi::xml_node child = child_of(parent, name);
  if (!child) refuse(excerpt(name_of(parent)) + " has no " + excerpt(name));
  return child;
}

pugi::xml_node input_of(pugi::xml_node parent, std::string_view semantic) {
  for (const pugi::xml_node child : parent) {
    if (name_of(child) == "input" && attribute_of(child, "semantic") == semantic) return child;
  }
  refuse(excerpt(name_of(parent)) + " has no input for " + excerpt(semantic));
}

/// The positions that an `<accessor>` picks from an array.
struct ColladaPositions {
  const std::vector<double>* values;
  std::int64_t count, stride;
  std::array<std::int64_t, 3> offsets;
  NodeTransform to_root;  // A source may have a unit and an up axis of its own.

  Point operator[](std::int64_t index) const {
    const double* row = values->data() + index * stride;
    return {row[offsets[0]], row[offsets[1]], row[offsets[2]]};
  }
};

/// Reads each source and each array once, however many geometries share it.
class ColladaSources {
 public:
  explicit ColladaSources(const ColladaDocument& document) : document_(document) {}

  const ColladaPositions& positions_of(pugi::xml_node mesh) {
    const pugi::xml_node source = document_.file().at(mesh, [&] {
      const pugi::xml_node input = input_of(required_child(mesh, "vertices"), "POSITION");
      return document_.target("source", attribute_of(input, "source"), mesh);
    });
    if (!sources_.contains(source)) {
      sources_.emplace(source, document_.file().at(source, [&] { return read_source(source); }));
    }
    return sources_.at(source);
  }

 private:
  ColladaPositions read_source(pugi::xml_node source) {
    const pugi::xml_node accessor =
        required_child(required_child(source, "technique_common"), "accessor");
    // The values that have a name are x, y and z in turn, whatever the names are.
    std::vector<std::int64_t> named;
    std::int64_t offset = size_attribute(accessor, "offset", 0);
    for (const pugi::xml_node param : accessor) {
      if (name_of(param) != "param") continue;
      if (!attribute_of(param, "name").empty()) named.push_back(offset);
      ++offset;
    }
    if (named.size() < 3) refuse("an accessor of positions needs three params with names");
    const ColladaPositions positions{&array_at(attribute_of(accessor, "source"), source),
                                     size_attribute(accessor, "count", 0),
                                     size_attribute(accessor, "stride", 1),
                                     {named[0], named[1], named[2]},
                                     document_.to_root(source)};
    if (positions.stride <= named[2] - named[0]) refuse("an accessor's stride is too short");
    const std::int64_t last = (positions.count - 1) * positions.stride + named[2];
    if (positions.count > 0 && last >= std::ssize(*positions.values)) {
      refuse("an accessor reaches outside its source's array");
    }
    return positions;
  }

  const std::vector<double>& array_at(std::string_view url, pugi::xml_node source) {
    pugi::xml_node array = document_.lookup("int_array", url, source);
    if (!array) array = document_.target("float_array", url, source);
    const auto [entry, is_new] = arrays_.try_emplace(array);
    if (is_new) entry->second = numbers_in(text_of(array));
    check_declared_count(array, entry->second.size());
    return entry->second;
  }

  const ColladaDocument& document_;
  std::map<pugi::xml_node, ColladaPositions> sources_;
  std::map<pugi::xml_node, std::vector<double>> arrays_;
};

class ColladaMeshReader {
 public:
  ColladaMeshReader(const ColladaDocument& document, pugi::xml_node mesh, ColladaSources& sources)
      : document_(document), element_(mesh), sources_(sources) {}

  FileMesh read() && {
    constexpr std::array<std::string_view, 5> kinds{"triangles", "polylist", "polygons",
                                                    "tristrips", "trifans"};
    for (const pugi::xml_node primitives : element_) {
      if (std::ranges::find(kinds, name_of(primitives)) == kinds.end()) continue;
      if (positions_ == nullptr) positions_ = &sources_.positions_of(element_);
      document_.file().at(primitives, [&] { read_primitives(primitives); });
    }
    if (!mesh_.has_faces()) return {};
    FileMesh mesh = std::move(mesh_).finish();
    for (Point& vertex : mesh.vertices) vertex = positions_->to_root * vertex;
    return mesh;
  }

 private:
  using Corners = std::span<const std::uint32_t>;

  void read_primitives(pugi::xml_node primitives) {
    if (!child_of(primitives, "p") && !child_of(primitives, "ph")) {
      return check_declared_count(primitives, 0);
    }
    // A corner has an index for each offset of the inputs.
    std::int64_t stride = 0;
    for (const pugi::xml_node input : primitives) {
      if (name_of(input) == "input")
        stride = std::max(stride, size_attribute(input, "offset", 0) + 1);
    }
    const std::int64_t offset = size_attribute(input_of(primitives, "VERTEX"), "offset", 0);

    std::vector<std::uint32_t> corners;
    for (const pugi::xml_node list : primitives) {
      if (name_of(list) == "ph") add_polygon_with_holes(list, offset, stride);
      if (name_of(list) != "p") continue;
      append_corners(list, offset, stride, corners);
      if (name_of(primitives) == "triangles" || name_of(primitives) == "polylist") continue;
      add_run(name_of(primitives), corners);
      corners.clear();
    }
    if (name_of(primitives) == "triangles") add_triangles(primitives, corners);
    if (name_of(primitives) == "polylist") add_polygons(primitives, corners);
  }

  void append_corners(pugi::xml_node list, std::int64_t offset, std::int64_t stride,
                      std::vector<std::uint32_t>& corners) {
    const std::vector<std::int64_t> indices = integers_in(text_of(list));
    if (indices.size() % stride != 0) refuse("the count of indices makes no whole corners");
    for (std::size_t i = offset; i < indices.size(); i += stride) {
      const auto [vertex, is_new] =
          vertices_.try_emplace(checked_index(indices[i], positions_->count));
      if (is_new) vertex->second = mesh_.add_vertex((*positions_)[indices[i]]);
      corners.push_back(vertex->second);
    }
  }

  void add_triangles(pugi::xml_node triangles, Corners corners) {
    if (corners.size() % 3 != 0) refuse("the count of corners makes no whole triangles");
    check_declared_count(triangles, corners.size() / 3);
    for (; !corners.empty(); corners = corners.subspan(3)) mesh_.add_face(corners.first(3));
  }

  void add_polygons(pugi::xml_node polylist, Corners corners) {
    const std::vector<std::int64_t> sizes = integers_in(text_of(child_of(polylist, "vcount")));
    check_declared_count(polylist, sizes.size());
    for (const std::int64_t size : sizes) {
      check_count(size, "corners", 1, corners.size());
      mesh_.add_element(corners.first(size));
      corners = corners.subspan(size);
    }
    if (!corners.empty()) refuse_surplus();
  }

  void add_polygon_with_holes(pugi::xml_node polygon, std::int64_t offset, std::int64_t stride) {
    std::vector<std::uint32_t> outline;
    append_corners(required_child(polygon, "p"), offset, stride, outline);
    std::vector<std::vector<std::uint32_t>> holes;
    for (const pugi::xml_node list : polygon) {
      if (name_of(list) == "h") append_corners(list, offset, stride, holes.emplace_back());
    }
    std::erase_if(holes, [](const auto& hole) { return hole.size() < 3; });
    if (outline.size() < 3) return;
    mesh_.add_face(bridge_holes(mesh_.vertices(), outline, std::move(holes)));
  }

  /// One polygon, strip or fan.
  void add_run(std::string_view kind, Corners corners) {
    if (kind == "polygons") mesh_.add_element(corners);
    if (kind == "tristrips") mesh_.add_strip(corners);
    if (kind == "trifans") mesh_.add_fan(corners);
  }

  const ColladaDocument& document_;
  pugi::xml_node element_;
  ColladaSources& sources_;
  const ColladaPositions* positions_ = nullptr;
  // Only the positions that are used are copied, since many geometries may share one large array.
  std::unordered_map<std::uint32_t, std::uint32_t> vertices_;
  FileMeshBuilder mesh_;
};

}  // namespace

std::vector<FileMesh> decode_collada_geometries(const ColladaDocument& document,
                                                const std::vector<pugi::xml_node>& geometries) {
  ColladaSources sources(document);
  std::vector<FileMesh> meshes;
  meshes.reserve(geometries.size());
  for (const pugi::xml_node geometry : geometries) {
    meshes.push_back(ColladaMeshReader(document, child_of(geometry, "mesh"), sources).read());
  }
  return meshes;
}

}  // namespace graze::detail
