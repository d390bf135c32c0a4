#include "io/mesh/collada/collada_geometry.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "io/faults.hpp"
#include "io/mesh/text_reader.hpp"

// Assimp's reader is not used here: it rounds to floats, takes a fan for a flat polygon, ignores
// which of an accessor's values have names, and trusts every count.

namespace graze::detail {
namespace {

std::int64_t size_attribute(const XmlElement& element, std::string_view key, std::int64_t absent) {
  const std::string_view text = element.attribute(key);
  const std::int64_t size = text.empty() ? absent : TextReader(text).integer();
  if (size < 0 || size >= std::int64_t{1} << 31) refuse(excerpt(key) + " is out of range");
  return size;
}

void check_declared_count(const XmlElement& element, std::size_t found) {
  const auto count = static_cast<std::int64_t>(found);
  const std::int64_t declared = size_attribute(element, "count", 0);
  if (declared == count) return;
  refuse("the count of " + excerpt(element.name) + " is " + std::to_string(declared) +
         ", but it holds " + std::to_string(count));
}

const XmlElement& required_child(const XmlElement& parent, std::string_view name) {
  const XmlElement* child = parent.child(name);
  if (child == nullptr) refuse(excerpt(parent.name) + " has no " + excerpt(name));
  return *child;
}

const XmlElement& input_of(const XmlElement& parent, std::string_view semantic) {
  for (const XmlElement& child : parent.children) {
    if (child.name == "input" && child.attribute("semantic") == semantic) return child;
  }
  refuse(excerpt(parent.name) + " has no input for " + excerpt(semantic));
}

template <class Number>
std::vector<Number> values_in(const XmlElement& element, Number (TextReader::*read)()) {
  // The text reader would take the mark for a comment.
  if (element.text.find('#') != std::string::npos) refuse("a value is not a finite number");
  std::vector<Number> values;
  for (TextReader text(element.text); text.find_content();) values.push_back((text.*read)());
  return values;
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

  const ColladaPositions& positions_of(const XmlElement& mesh) {
    const XmlElement& source = *with_place_of(mesh, [&] {
      const XmlElement& input = input_of(required_child(mesh, "vertices"), "POSITION");
      return &document_.target("source", input.attribute("source"), &mesh);
    });
    if (!sources_.contains(&source)) {
      sources_.emplace(&source, with_place_of(source, [&] { return read_source(source); }));
    }
    return sources_.at(&source);
  }

 private:
  ColladaPositions read_source(const XmlElement& source) {
    const XmlElement& accessor =
        required_child(required_child(source, "technique_common"), "accessor");
    // The values that have a name are x, y and z in turn, whatever the names are.
    std::vector<std::int64_t> named;
    std::int64_t offset = size_attribute(accessor, "offset", 0);
    for (const XmlElement& param : accessor.children) {
      if (!param.attribute("name").empty()) named.push_back(offset);
      ++offset;
    }
    if (named.size() < 3) refuse("an accessor of positions needs three params with names");
    const ColladaPositions positions{&array_at(accessor.attribute("source"), source),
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

  const std::vector<double>& array_at(std::string_view url, const XmlElement& source) {
    const XmlElement* array = document_.lookup("int_array", url, &source);
    if (array == nullptr) array = &document_.target("float_array", url, &source);
    const auto [entry, is_new] = arrays_.try_emplace(array);
    if (is_new) entry->second = numbers_in(*array);
    check_declared_count(*array, entry->second.size());
    return entry->second;
  }

  const ColladaDocument& document_;
  std::map<const XmlElement*, ColladaPositions> sources_;
  std::map<const XmlElement*, std::vector<double>> arrays_;
};

class ColladaMeshReader {
 public:
  ColladaMeshReader(const XmlElement& mesh, ColladaSources& sources)
      : element_(mesh), sources_(sources) {}

  FileMesh read() && {
    constexpr std::array<std::string_view, 5> kinds{"triangles", "polylist", "polygons",
                                                    "tristrips", "trifans"};
    for (const XmlElement& primitives : element_.children) {
      if (std::ranges::find(kinds, primitives.name) == kinds.end()) continue;
      if (positions_ == nullptr) positions_ = &sources_.positions_of(element_);
      with_place_of(primitives, [&] { read_primitives(primitives); });
    }
    if (!has_faces_) return {};
    FileMesh mesh = std::move(mesh_).finish();
    for (Point& vertex : mesh.vertices) vertex = positions_->to_root * vertex;
    return mesh;
  }

 private:
  using Corners = std::span<const std::uint32_t>;

  void read_primitives(const XmlElement& primitives) {
    if (primitives.child("ph") != nullptr) {
      refuse("polygons with holes are not read: export triangles", ErrorCode::unsupported);
    }
    if (primitives.child("p") == nullptr) return check_declared_count(primitives, 0);
    // A corner has an index for each offset of the inputs.
    std::int64_t stride = 0;
    for (const XmlElement& input : primitives.children) {
      if (input.name == "input") stride = std::max(stride, size_attribute(input, "offset", 0) + 1);
    }
    const std::int64_t offset = size_attribute(input_of(primitives, "VERTEX"), "offset", 0);

    std::vector<std::uint32_t> corners;
    for (const XmlElement& list : primitives.children) {
      if (list.name != "p") continue;
      append_corners(list, offset, stride, corners);
      if (primitives.name == "triangles" || primitives.name == "polylist") continue;
      add_run(primitives.name, corners);
      corners.clear();
    }
    if (primitives.name == "triangles") add_triangles(primitives, corners);
    if (primitives.name == "polylist") add_polygons(primitives, corners);
  }

  void append_corners(const XmlElement& list, std::int64_t offset, std::int64_t stride,
                      std::vector<std::uint32_t>& corners) {
    const std::vector<std::int64_t> indices = values_in(list, &TextReader::integer);
    if (indices.size() % stride != 0) refuse("the count of indices makes no whole corners");
    for (std::size_t i = offset; i < indices.size(); i += stride) {
      const auto [vertex, is_new] =
          vertices_.try_emplace(checked_index(indices[i], positions_->count));
      if (is_new) vertex->second = mesh_.add_vertex((*positions_)[indices[i]]);
      corners.push_back(vertex->second);
    }
  }

  void add_triangles(const XmlElement& triangles, Corners corners) {
    if (corners.size() % 3 != 0) refuse("the count of corners makes no whole triangles");
    check_declared_count(triangles, corners.size() / 3);
    for (; !corners.empty(); corners = corners.subspan(3)) add_polygon(corners.first(3));
  }

  void add_polygons(const XmlElement& polylist, Corners corners) {
    const XmlElement* list = polylist.child("vcount");
    const auto sizes =
        list != nullptr ? values_in(*list, &TextReader::integer) : std::vector<std::int64_t>();
    check_declared_count(polylist, sizes.size());
    for (const std::int64_t size : sizes) {
      check_count(size, "corners", 1, corners.size());
      add_polygon(corners.first(size));
      corners = corners.subspan(size);
    }
    if (!corners.empty()) refuse_surplus();
  }

  /// One polygon, strip or fan.
  void add_run(std::string_view kind, Corners corners) {
    if (kind == "polygons") return add_polygon(corners);
    for (std::size_t i = 2; i < corners.size(); ++i) {
      IndexTriangle triangle{corners[kind == "trifans" ? 0 : i - 2], corners[i - 1], corners[i]};
      if (kind == "tristrips" && i % 2 == 1) std::swap(triangle[0], triangle[1]);
      add_polygon(triangle);
    }
  }

  /// Exporters list loose points and edges among the polygons.
  void add_polygon(Corners corners) {
    if (corners.size() < 3) return;
    mesh_.add_face(corners);
    has_faces_ = true;
  }

  const XmlElement& element_;
  ColladaSources& sources_;
  const ColladaPositions* positions_ = nullptr;
  // Only the positions that are used are copied, since many geometries may share one large array.
  std::unordered_map<std::uint32_t, std::uint32_t> vertices_;
  FileMeshBuilder mesh_;
  bool has_faces_ = false;
};

}  // namespace

std::vector<double> numbers_in(const XmlElement& element) {
  return values_in(element, &TextReader::real);
}

std::vector<FileMesh> decode_collada_geometries(const ColladaDocument& document,
                                                const std::vector<const XmlElement*>& geometries) {
  ColladaSources sources(document);
  std::vector<FileMesh> meshes;
  meshes.reserve(geometries.size());
  for (const XmlElement* geometry : geometries) {
    meshes.push_back(ColladaMeshReader(*geometry->child("mesh"), sources).read());
  }
  return meshes;
}

}  // namespace graze::detail
