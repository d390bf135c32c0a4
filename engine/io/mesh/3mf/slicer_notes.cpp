#include "io/mesh/3mf/slicer_notes.hpp"

#include <algorithm>
#include <array>

#include "io/mesh/xml.hpp"

namespace graze::detail {
namespace {

std::string_view slicer_setting(pugi::xml_node element, const char* key) {
  return attribute_of(element.find_child_by_attribute("metadata", "key", key), "value");
}

/// A kind that is not known here is kept, since a check must not lose a solid.
bool is_unprinted(std::string_view kind) {
  constexpr std::array<std::string_view, 8> kinds{
      "modifier_part",     "negative_part",  "support_blocker", "support_enforcer",
      "ParameterModifier", "NegativeVolume", "SupportBlocker",  "SupportEnforcer"};
  return std::ranges::find(kinds, kind) != kinds.end();
}

SlicerNote read_slicer_note(pugi::xml_node object) {
  SlicerNote note;
  note.name = slicer_setting(object, "name");
  for (const pugi::xml_node part : object.children("part")) {
    if (!is_unprinted(attribute_of(part, "subtype"))) continue;
    note.unprinted_components.insert(integer_in(attribute_of(part, "id")));
  }
  for (const pugi::xml_node volume : object.children("volume")) {
    if (!is_unprinted(slicer_setting(volume, "volume_type"))) continue;
    note.unprinted_triangles.emplace_back(integer_in(attribute_of(volume, "firstid")),
                                          integer_in(attribute_of(volume, "lastid")));
  }
  return note;
}

}  // namespace

std::map<std::int64_t, SlicerNote> read_slicer_notes(const PackageFiles& files) {
  std::map<std::int64_t, SlicerNote> notes;
  for (const char* name : {"Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"}) {
    const std::optional<std::string> bytes = files(name);
    if (!bytes) continue;
    with_place([&] { return excerpt(name); },
               [&] {
                 const XmlFile file(*bytes, "config");
                 for (const pugi::xml_node object : file.root().children("object")) {
                   file.at(object, [&] {
                     notes[integer_in(attribute_of(object, "id"))] = read_slicer_note(object);
                   });
                 }
               });
    // A file that has both describes the same objects twice.
    break;
  }
  return notes;
}

}  // namespace graze::detail
