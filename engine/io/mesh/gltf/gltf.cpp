#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "io/encoding.hpp"
#include "io/mesh/binary_reader.hpp"
#include "io/mesh/gltf/gltf_geometry.hpp"
#include "io/mesh/readers.hpp"
#include "io/mesh/scene_graph.hpp"

namespace graze::detail {
namespace {

using nlohmann::json;

struct GltfChunks {
  std::string_view text;
  std::string_view binary;
};

GltfChunks split_glb(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return {bytes, {}};
  BinaryReader header(bytes, 4, std::endian::little);
  if (header.read<std::uint32_t>() != 2) refuse("only glTF 2 is read", ErrorCode::unsupported);
  const std::uint32_t length = header.read<std::uint32_t>();
  check_count(length, "bytes", 1, bytes.size());
  BinaryReader data(bytes.substr(0, length), 0, std::endian::little);
  data.take(bytes.size() - header.rest().size());
  GltfChunks chunks;
  // The text is the first chunk, and any buffer the second. Others belong to extensions.
  for (int i = 0; i < 2 && !is_padding(data.rest()); ++i) {
    const std::uint32_t size = data.read<std::uint32_t>();
    const std::string_view kind = data.take(4);
    const std::string_view content = data.take(size);
    if (kind == "JSON") chunks.text = content;
    if (kind.starts_with("BIN")) chunks.binary = content;
  }
  return chunks;
}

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

/// glTF lets an index or a count be written as 3.0 or 3e0.
void make_whole_numbers_integers(json& value) {
  if (value.is_structured()) {
    for (json& member : value) make_whole_numbers_integers(member);
  } else if (value.is_number_float()) {
    const auto number = value.get<double>();
    if (number >= 0 && number < 0x1p53 && number == std::floor(number)) {
      value = static_cast<std::uint64_t>(number);
    }
  }
}

json parse_gltf_text(std::string_view bytes) {
  std::string storage;
  const std::string text = valid_utf8(without_padding(narrowed(bytes, storage)));
  check_json_nesting(text);
  try {
    json document = json::parse(text);
    make_whole_numbers_integers(document);
    return document;
  } catch (const json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    refuse("line " + std::to_string(std::ranges::count(before, '\n') + 1) + ": " +
           (error.byte > text.size() ? "the file is cut off"
                                     : "bad JSON at " + excerpt(text.substr(before.size()), 10)));
  }
}

/// Whether an extension leaves the shape alone, or is looked at where a mesh or a node uses it.
bool is_known_extension(const std::string& name) {
  constexpr std::array topics{"material",
                              "texture",
                              "light",
                              "technique",
                              "animation",
                              "audio",
                              "KHR_draco_mesh_compression",
                              "KHR_mesh_quantization",
                              "EXT_meshopt_compression",
                              "EXT_mesh_gpu_instancing"};
  return std::ranges::any_of(
      topics, [&](const char* topic) { return name.find(topic) != std::string::npos; });
}

void check_requirements(const json& document) {
  const json& asset = document.at("asset");
  if (!asset.value("version", "").starts_with("2.") || asset.value("minVersion", "2.0") != "2.0") {
    refuse("only glTF 2.0 is read", ErrorCode::unsupported);
  }
  for (const json& extension : list_in(document, "extensionsRequired")) {
    const auto name = extension.get<std::string>();
    if (is_known_extension(name)) continue;
    refuse("the file requires the extension " + excerpt(name) + ", which is not read",
           ErrorCode::unsupported);
  }
}

template <std::size_t Size>
std::array<double, Size> vector_in(const json& node, const char* key,
                                   std::array<double, Size> values) {
  if (!node.contains(key)) return values;
  const json& list = list_in(node, key);
  if (list.size() != Size) refuse(excerpt(key) + " needs " + std::to_string(Size) + " values");
  for (std::size_t i = 0; i < Size; ++i) values[i] = list[i].get<double>();
  return values;
}

NodeTransform gltf_transform(const json& node) {
  if (node.contains("matrix")) {
    const std::array<double, 16> columns = vector_in<16>(node, "matrix", {});
    std::array<double, 16> rows;
    for (int i = 0; i < 16; ++i) rows[i] = columns[i % 4 * 4 + i / 4];
    return NodeTransform::of_matrix(rows);
  }
  const auto [x, y, z, w] = vector_in<4>(node, "rotation", {0, 0, 0, 1});
  const auto [x, y, z] = vector_in<3>(node, "translation", {});
  const auto [along_x, along_y, along_z] = vector_in<3>(node, "scale", {1, 1, 1});
  return NodeTransform::translation({x, y, z}) * NodeTransform::rotation(w, {x, y, z}) *
         NodeTransform::scaling({along_x, along_y, along_z});
}

std::vector<std::size_t> gltf_node_indices(const json& document, const json& list) {
  std::vector<std::size_t> indices;
  for (const json& index : list) indices.push_back(index_into(document, "nodes", index));
  return indices;
}

SceneNode gltf_node(const json& document, const json& source) {
  SceneNode node{source.value("name", ""),
                 gltf_transform(source),
                 gltf_node_indices(document, list_in(source, "children")),
                 {}};
  if (source.contains("mesh")) {
    const std::size_t mesh = index_into(document, "meshes", source["mesh"]);
    node.geometries.push_back({mesh});
    if (node.name.empty()) node.name = document["meshes"][mesh].value("name", "");
  }
  if (source.contains("extensions") && source["extensions"].contains("EXT_mesh_gpu_instancing")) {
    refuse("GPU instancing is not read: export one node an instance", ErrorCode::unsupported);
  }
  return node;
}

std::vector<SceneNode> gltf_nodes(const json& document) {
  std::vector<SceneNode> nodes;
  for (const json& node : list_in(document, "nodes")) nodes.push_back(gltf_node(document, node));
  if (list_in(document, "scenes").empty()) refuse("the file has no scene, so it has no faces");
  const std::size_t scene = index_into(document, "scenes", document.value("scene", json(0U)));
  nodes.emplace_back().children =
      gltf_node_indices(document, list_in(document["scenes"][scene], "nodes"));
  return nodes;
}

}  // namespace

FileMesh read_gltf(std::string_view bytes, const std::filesystem::path& folder) {
  const GltfChunks chunks = split_glb(bytes);
  try {
    const json document = parse_gltf_text(chunks.text);
    check_requirements(document);
    const std::vector<SceneNode> nodes = gltf_nodes(document);
    return flatten(nodes, decode_gltf_meshes(document, chunks.binary, folder));
  } catch (const json::exception& error) {
    const std::string_view message = error.what();
    refuse("not valid glTF: " + excerpt(message.substr(message.find(' ') + 1), 200));
  }
}

}  // namespace graze::detail
