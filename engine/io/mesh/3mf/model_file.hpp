#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "io/mesh/3mf/slicer_notes.hpp"
#include "io/mesh/scene_graph.hpp"
#include "io/mesh/xml.hpp"

namespace graze::detail {

/// One of the model files of a 3MF package. Every length that it gives is in millimetres.
class ModelFile {
 public:
  /// Refuses an unknown unit, and a required extension that could change the shape.
  ModelFile(std::string name, std::string_view bytes);

  pugi::xml_node root() const { return xml_.root(); }
  /// Refuses an `id` that no object has.
  pugi::xml_node object(std::int64_t id) const;
  /// The transform of a build item or a component.
  NodeTransform transform_of(pugi::xml_node element) const;
  /// The triangles of a `<mesh>` that are printed. There may be none.
  FileMesh read_mesh(pugi::xml_node mesh, const SlicerNote& note) const;

  /// Runs `read`, and starts the message of any `Error` with this file and the line of `element`.
  template <class Read>
  auto at(pugi::xml_node element, const Read& read) const {
    return with_place([&] { return excerpt(name_); }, [&] { return xml_.at(element, read); });
  }

 private:
  std::string name_;
  XmlFile xml_;
  double millimetres_per_unit_;
  std::map<std::int64_t, pugi::xml_node> objects_;
};

}  // namespace graze::detail
