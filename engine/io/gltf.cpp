#include <nlohmann/json.hpp>
#include <utility>

#include "io/binary_reader.hpp"
#include "io/encoding.hpp"
#include "io/gltf_geometry.hpp"
#include "io/readers.hpp"
#include "io/scene_graph.hpp"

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
  while (!is_padding(data.rest())) {
    const std::uint32_t size = data.read<std::uint32_t>();
    const std::string_view kind = data.take(4);
    const std::string_view content = data.take(size);
    if (kind == "JSON") chunks.text = content;
    if (kind.starts_with("BIN")) chunks.binary = content;
  }
  return chunks;
}

void check_json_nesting(const json& value, std::size_t depth) {
  if (!value.is_structured()) return;
  if (depth > max_nesting) refuse_nesting();
  for (const json& member : value) check_json_nesting(member, depth + 1);
}

json parse_gltf_text(std::string_view bytes) {
  std::string storage;
  const std::string text = valid_utf8(without_padding(narrowed(bytes, storage)));
  try {
    json document = json::parse(text);
    check_json_nesting(document, 0);
    return document;
  } catch (const json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    refuse("line " + std::to_string(std::ranges::count(before, '\n') + 1) + ": " +
           (error.byte > text.size() ? "the file is cut off"
                                     : "bad JSON at " + excerpt(text.substr(before.size()), 10)));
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
    NodeTransform transform;
    for (int i = 0; i < 12; ++i) transform.rows[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
    return transform;
  }
  const auto [x, y, z, w] = vector_in<4>(node, "rotation", {0, 0, 0, 1});
  return NodeTransform::translation(vector_in<3>(node, "translation", {})) *
         NodeTransform::rotation(w, {x, y, z}) *
         NodeTransform::scaling(vector_in<3>(node, "scale", {1, 1, 1}));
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
    node.geometries.push_back(mesh);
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
    if (!document.at("asset").value("version", "").starts_with("2.")) {
      refuse("only glTF 2 is read", ErrorCode::unsupported);
    }
    const std::vector<SceneNode> nodes = gltf_nodes(document);
    return flatten(nodes, decode_gltf_meshes(document, chunks.binary, folder));
  } catch (const json::exception& error) {
    const std::string_view message = error.what();
    refuse("not valid glTF: " + excerpt(message.substr(message.find(' ') + 1), 200));
  }
}

}  // namespace graze::detail
