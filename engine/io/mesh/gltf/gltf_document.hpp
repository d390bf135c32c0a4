#pragma once

// Checked access to the JSON of a glTF file. A value of the wrong type throws nlohmann/json's own
// exception, which `read_gltf` turns into an `Error`.

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace graze::detail::gltf {

using nlohmann::json;

/// Refuses bad JSON, another version of glTF, and a required extension that could change the shape.
json parse_document(std::string_view bytes);

/// The member `key`, or a null value if `object` has none or is no object.
const json& member_of(const json& object, const char* key);
/// Refuses a missing member.
const json& required_in(const json& object, const char* key);
const json& extension_of(const json& object, const char* name);

// These give an empty list, an empty text or `absent` for a missing member.
const json& list_in(const json& object, const char* key);
std::vector<double> numbers_of(const json& object, const char* key);
std::string_view text_in(const json& object, const char* key);
/// A count, a length or an offset. It is below 2^32.
std::size_t size_in(const json& object, const char* key, std::size_t absent = 0);

/// Checks an `index` into the document's list `key`.
std::size_t index_into(const json& document, const char* key, const json& index);
const json& item_of(const json& document, const char* key, const json& index);

}  // namespace graze::detail::gltf
