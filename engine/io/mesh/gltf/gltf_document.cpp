#include "io/mesh/gltf/gltf_document.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/mesh/scene_graph.hpp"

namespace graze::detail::gltf {
namespace {

/// Looks at the text, since a parsed level takes some 50 times the memory of its bracket.
void check_json_nesting(std::string_view text) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (in_string) {
      if (text[i] == '\\') ++i;
    } else if (text[i] == '[' || text[i] == '{') {
      if (++depth > max_nesting) refuse_nesting();
    } else if ((text[i] == ']' || text[i] == '}') && depth > 0) {
      --depth;
    }
  }
}

json parse_text(const std::string& text) {
  check_json_nesting(text);
  try {
    return json::parse(text);
  } catch (const json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    refuse("line " + std::to_string(std::ranges::count(before, '\n') + 1) + ": " +
           (error.byte > text.size() ? "the file is cut off"
                                     : "bad JSON at " + excerpt(text.substr(before.size()), 10)));
  }
}

/// Whether an extension leaves the shape alone, or is looked at where a mesh or a node uses it.
bool is_known_extension(std::string_view name) {
  constexpr std::array topics{"material",
                              "texture",
                              "light",
                              "technique",
                              "animation",
                              "audio",
                              "KHR_draco_mesh_compression",
                              "KHR_mesh_quantization",
                              "meshopt_compression",
                              "EXT_mesh_gpu_instancing"};
  return std::ranges::any_of(
      topics, [&](const char* topic) { return name.find(topic) != std::string_view::npos; });
}

void check_requirements(const json& document) {
  const json& asset = required_in(document, "asset");
  const std::string_view least = text_in(asset, "minVersion");
  if (!text_in(asset, "version").starts_with("2.") || !(least.empty() || least == "2.0")) {
    refuse("only glTF 2.0 is read", ErrorCode::unsupported);
  }
  for (const json& extension : list_in(document, "extensionsRequired")) {
    const auto& name = extension.get_ref<const std::string&>();
    if (is_known_extension(name)) continue;
    refuse("the file requires the extension " + excerpt(name) + ", which is not read",
           ErrorCode::unsupported);
  }
}

/// glTF lets an index or a count be written as 3.0 or 3e0.
bool is_whole_below(const json& value, double limit) {
  if (!value.is_number()) return false;
  const auto number = value.get<double>();
  return number >= 0 && number < limit && number == std::floor(number);
}

}  // namespace

json parse_document(std::string_view bytes) {
  json document = parse_text(utf8_text(bytes));
  check_requirements(document);
  return document;
}

const json& member_of(const json& object, const char* key) {
  static const json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

const json& required_in(const json& object, const char* key) {
  const json& member = member_of(object, key);
  if (member.is_null()) refuse("not valid glTF: " + excerpt(key) + " is missing");
  return member;
}

const json& extension_of(const json& object, const char* name) {
  return member_of(member_of(object, "extensions"), name);
}

const json& list_in(const json& object, const char* key) {
  // nlohmann/json takes a null value for an empty list.
  const json& list = member_of(object, key);
  if (!list.is_array() && !list.is_null()) refuse(excerpt(key) + " must be a list");
  return list;
}

std::vector<double> numbers_of(const json& object, const char* key) {
  std::vector<double> numbers;
  for (const json& number : list_in(object, key)) numbers.push_back(number.get<double>());
  return numbers;
}

std::string_view text_in(const json& object, const char* key) {
  const json& text = member_of(object, key);
  if (text.is_null()) return {};
  if (!text.is_string()) refuse(excerpt(key) + " must be a string");
  return text.get_ref<const std::string&>();
}

std::size_t size_in(const json& object, const char* key, std::size_t absent) {
  const json& value = member_of(object, key);
  if (value.is_null()) return absent;
  if (!is_whole_below(value, 0x1p32)) refuse(excerpt(key) + " is out of range");
  return static_cast<std::size_t>(value.get<double>());
}

std::size_t index_into(const json& document, const char* key, const json& index) {
  if (is_whole_below(index, static_cast<double>(list_in(document, key).size()))) {
    return static_cast<std::size_t>(index.get<double>());
  }
  if (!is_whole_below(index, 0x1p53)) refuse("an index into " + excerpt(key) + " is not valid");
  refuse("the index " + std::to_string(static_cast<std::uint64_t>(index.get<double>())) + " into " +
         excerpt(key) + " is out of range");
}

const json& item_of(const json& document, const char* key, const json& index) {
  return list_in(document, key)[index_into(document, key, index)];
}

}  // namespace graze::detail::gltf
