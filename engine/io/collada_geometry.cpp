#include "io/collada_geometry.hpp"

#include <algorithm>

#include "io/assimp_geometry.hpp"
#include "io/faults.hpp"
#include "io/text_reader.hpp"

// Assimp trusts the counts and indices that it reads, so they are checked here first.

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

void check_collada_source(const XmlElement& source) {
  const XmlElement* array = source.child("float_array");
  const XmlElement* technique = source.child("technique_common");
  const XmlElement* accessor = technique != nullptr ? technique->child("accessor") : nullptr;
  if (array == nullptr || accessor == nullptr) refuse("a source lacks its numbers or accessor");
  const std::size_t size = numbers_in(*array).size();
  check_declared_count(*array, size);
  const std::int64_t count = size_attribute(*accessor, "count", 0);
  const std::size_t end = size_attribute(*accessor, "offset", 0) +
                          (count - 1) * size_attribute(*accessor, "stride", 1) +
                          std::max<std::size_t>(accessor->children.size(), 1);
  if (accessor->attribute("source") != std::string("#").append(array->attribute("id")) ||
      (count > 0 && end > size)) {
    refuse("an accessor reaches outside its source's array");
  }
}

/// Returns how many indices or counts the list holds.
std::size_t check_collada_list(const XmlElement& list) {
  std::size_t size = 0;
  for (TextReader text(list.text); text.find_content(); ++size) {
    const std::string_view word = text.word();
    if (word.size() > 9 || word.find_first_not_of("0123456789") != std::string_view::npos) {
      refuse("the index or count " + excerpt(word) + " is out of range");
    }
  }
  return size;
}

void check_collada_primitives(const XmlElement& primitives) {
  std::size_t indices = 0;
  for (const XmlElement& child : primitives.children) {
    if (child.text.find('#') != std::string::npos) refuse("'#' is not an index");
    if (child.name == "p") indices += check_collada_list(child);
    if (child.name == "vcount") check_declared_count(primitives, check_collada_list(child));
    if (child.name == "input") size_attribute(child, "offset", 0);
    if (child.name == "ph") {
      refuse("polygons with holes are not read: export triangles", ErrorCode::unsupported);
    }
  }
  const std::int64_t count = size_attribute(primitives, "count", 0);
  check_count(count, excerpt(primitives.name), 1, indices);
  if (count == 0 && indices > 0) refuse_surplus();
}

bool holds_faces(const XmlElement& element) {
  constexpr std::array<std::string_view, 5> kinds{"triangles", "polylist", "polygons", "tristrips",
                                                  "trifans"};
  return std::ranges::find(kinds, element.name) != kinds.end();
}

void append_collada_mesh(const XmlElement& mesh, std::string& document) {
  for (const XmlElement& element : mesh.children) {
    if (element.name == "source") {
      with_place_of(element, [&] { check_collada_source(element); });
    } else if (holds_faces(element)) {
      with_place_of(element, [&] { check_collada_primitives(element); });
    } else if (element.name != "vertices") {
      continue;
    }
    append_xml(element, document);
  }
}

}  // namespace

std::vector<double> numbers_in(const XmlElement& element) {
  if (element.text.find('#') != std::string::npos) refuse("a value is not a finite number");
  std::vector<double> numbers;
  for (TextReader text(element.text); text.find_content();) numbers.push_back(text.real());
  return numbers;
}

std::vector<FileMesh> decode_collada_geometries(const std::vector<const XmlElement*>& geometries) {
  std::string document = R"(<?xml version="1.0"?><COLLADA version="1.4.1"><library_geometries>)";
  std::string nodes;
  for (std::size_t i = 0; i < geometries.size(); ++i) {
    const std::string id = "geometry" + std::to_string(i);
    document += "<geometry id=\"" + id + "\"><mesh>";
    append_collada_mesh(*geometries[i]->child("mesh"), document);
    document += "</mesh></geometry>";
    nodes += "<node><instance_geometry url=\"#" + id + "\"/></node>";
  }
  document += R"(</library_geometries><library_visual_scenes><visual_scene id="all">)" + nodes +
              R"(</visual_scene></library_visual_scenes>)"
              R"(<scene><instance_visual_scene url="#all"/></scene></COLLADA>)";
  return decode_geometries({{"scene.dae", document}}, "scene.dae", geometries.size());
}

}  // namespace graze::detail
