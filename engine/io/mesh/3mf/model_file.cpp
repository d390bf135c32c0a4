#include "io/mesh/3mf/model_file.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "io/mesh/text_reader.hpp"

namespace graze::detail {
namespace {

double millimetres_in(std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, double>, 7> units{{{"", 1},
                                                                      {"micron", 0.001},
                                                                      {"millimeter", 1},
                                                                      {"centimeter", 10},
                                                                      {"inch", 25.4},
                                                                      {"foot", 304.8},
                                                                      {"meter", 1000}}};
  for (const auto& [name, millimetres] : units) {
    if (name == unit) return millimetres;
  }
  refuse(excerpt(unit) + " is not a unit of 3MF");
}

/// A model lists the extensions that it requires by the prefixes of their namespaces.
void check_3mf_extensions(pugi::xml_node model) {
  constexpr std::array known{"/production/", "/material/", "/trianglesets/"};
  for (TextReader prefixes(attribute_of(model, "requiredextensions")); prefixes.find_content();) {
    const std::string prefix(prefixes.word());
    const std::string_view space = model.attribute(("xmlns:" + prefix).c_str()).value();
    const auto is_named = [&](const char* topic) { return space.find(topic) != space.npos; };
    if (std::ranges::any_of(known, is_named)) continue;
    refuse("the file requires the extension " + excerpt(space.empty() ? prefix : space, 80) +
               ", which is not read: export a plain mesh",
           ErrorCode::unsupported);
  }
}

/// Removes the runs of triangles, and the vertices that no other triangle uses.
FileMesh without_runs(const FileMesh& mesh,
                      std::vector<std::pair<std::int64_t, std::int64_t>> runs) {
  std::ranges::sort(runs);
  auto run = runs.begin();
  FileMesh kept;
  std::vector<std::optional<std::uint32_t>> numbers(mesh.vertices.size());
  for (std::int64_t i = 0; i < std::ssize(mesh.triangles); ++i) {
    while (run != runs.end() && run->second < i) ++run;
    if (run != runs.end() && run->first <= i) continue;
    for (std::uint32_t& corner : kept.triangles.emplace_back(mesh.triangles[i])) {
      if (!numbers[corner]) {
        numbers[corner] = kept.vertices.size();
        kept.vertices.push_back(mesh.vertices[corner]);
      }
      corner = *numbers[corner];
    }
  }
  return kept;
}

}  // namespace

ModelFile::ModelFile(std::string name, std::string_view bytes)
    : name_(std::move(name)),
      xml_(bytes, "model"),
      millimetres_per_unit_(millimetres_in(attribute_of(root(), "unit"))) {
  check_3mf_extensions(root());
  for (const pugi::xml_node resource : child_of(root(), "resources")) {
    if (name_of(resource) != "object") continue;
    xml_.at(resource, [&] {
      const std::int64_t id = integer_in(attribute_of(resource, "id"));
      if (!objects_.emplace(id, resource).second) {
        refuse("two objects have the id " + std::to_string(id));
      }
    });
  }
}

pugi::xml_node ModelFile::object(std::int64_t id) const {
  const auto found = objects_.find(id);
  if (found == objects_.end()) refuse(excerpt(name_) + " has no object " + std::to_string(id));
  return found->second;
}

NodeTransform ModelFile::transform_of(pugi::xml_node element) const {
  const std::vector<double> values = numbers_in(attribute_of(element, "transform"));
  NodeTransform transform;
  if (values.empty()) return transform;
  if (values.size() != 12) refuse("'transform' needs 12 values");
  // They are the images of the three axes, and then the translation.
  for (int i = 0; i < 12; ++i) {
    transform.rows[i % 3][i / 3] = values[i] * (i < 9 ? 1 : millimetres_per_unit_);
  }
  return transform;
}

FileMesh ModelFile::read_mesh(pugi::xml_node mesh, const SlicerNote& note) const {
  if (const pugi::xml_node lattice = child_of(mesh, "beamlattice")) {
    at(lattice,
       [] { refuse("beam lattices are not read: export a plain mesh", ErrorCode::unsupported); });
  }
  FileMeshBuilder builder;
  for (const pugi::xml_node vertex : child_of(mesh, "vertices")) {
    if (name_of(vertex) != "vertex") continue;
    const auto along = [&](const char* axis) {
      return number_in(vertex.attribute(axis).value()) * millimetres_per_unit_;
    };
    at(vertex, [&] { builder.add_vertex({along("x"), along("y"), along("z")}); });
  }
  for (const pugi::xml_node triangle : child_of(mesh, "triangles")) {
    if (name_of(triangle) != "triangle") continue;
    const auto corner = [&](const char* key) {
      return checked_index(integer_in(triangle.attribute(key).value()),
                           std::ssize(builder.vertices()));
    };
    at(triangle, [&] {
      builder.add_face(IndexTriangle{corner("v1"), corner("v2"), corner("v3")});
    });
  }
  if (!builder.has_faces()) return {};
  if (note.unprinted_triangles.empty()) return std::move(builder).finish();
  return without_runs(std::move(builder).finish(), note.unprinted_triangles);
}

}  // namespace graze::detail
