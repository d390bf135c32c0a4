#include <array>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "io/encoding.hpp"
#include "io/mesh/binary_reader.hpp"
#include "io/mesh/gltf/gltf_geometry.hpp"
#include "io/mesh/readers.hpp"
#include "io/mesh/scene_graph.hpp"

namespace graze::detail {
namespace gltf {
namespace {

struct Chunks {
  std::string_view text;
  std::string_view binary;
};

Chunks split_glb(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return {bytes, {}};
  BinaryReader header(bytes, 4, std::endian::little);
  if (header.read<std::uint32_t>() != 2) refuse("only glTF 2 is read", ErrorCode::unsupported);
  const std::uint32_t length = header.read<std::uint32_t>();
  check_count(length, "bytes", 1, bytes.size());
  BinaryReader data(bytes.substr(0, length), 0, std::endian::little);
  data.take(bytes.size() - header.rest().size());
  Chunks chunks;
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

std::vector<double> vector_in(const json& node, const char* key, std::vector<double> absent) {
  if (member_of(node, key).is_null()) return absent;
  std::vector<double> values = numbers_of(node, key);
  if (values.size() != absent.size()) {
    refuse(excerpt(key) + " needs " + std::to_string(absent.size()) + " values");
  }
  return values;
}

NodeTransform of_columns(const double* columns) {
  std::array<double, 16> rows;
  for (int i = 0; i < 16; ++i) rows[i] = columns[i % 4 * 4 + i / 4];
  return NodeTransform::of_matrix(rows);
}

/// The `rotation` is a quaternion with w last.
NodeTransform of_steps(const double* translation, const double* rotation, const double* scale) {
  return NodeTransform::translation({translation[0], translation[1], translation[2]}) *
         NodeTransform::rotation(rotation[3], {rotation[0], rotation[1], rotation[2]}) *
         NodeTransform::scaling({scale[0], scale[1], scale[2]});
}

NodeTransform transform_of(const json& node) {
  if (!member_of(node, "matrix").is_null()) {
    return of_columns(vector_in(node, "matrix", std::vector<double>(16)).data());
  }
  return of_steps(vector_in(node, "translation", {0, 0, 0}).data(),
                  vector_in(node, "rotation", {0, 0, 0, 1}).data(),
                  vector_in(node, "scale", {1, 1, 1}).data());
}

class SceneReader {
 public:
  SceneReader(const json& document, Accessors& accessors)
      : document_(document), accessors_(accessors) {}

  FileMesh read() && {
    const json& sources = list_in(document_, "nodes");
    for (const json& source : sources) {
      nodes_.push_back({std::string(text_in(source, "name")),
                        transform_of(source),
                        node_indices(source, "children"),
                        {}});
    }
    parents_.resize(nodes_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      for (const std::size_t child : nodes_[i].children) parents_[child] = i;
    }
    if (list_in(document_, "scenes").empty()) refuse("the file has no scene, so it has no faces");
    const json& chosen = member_of(document_, "scene");
    const json& scene =
        chosen.is_null() ? list_in(document_, "scenes")[0] : item_of(document_, "scenes", chosen);
    SceneNode root;
    root.children = node_indices(scene, "nodes");

    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (!member_of(sources[i], "mesh").is_null()) add_mesh(sources[i], i);
    }
    nodes_.push_back(std::move(root));
    return flatten(nodes_, geometries_);
  }

 private:
  std::vector<std::size_t> node_indices(const json& object, const char* key) const {
    std::vector<std::size_t> indices;
    for (const json& index : list_in(object, key)) {
      indices.push_back(index_into(document_, "nodes", index));
    }
    return indices;
  }

  /// From a node's frame to the scene's.
  NodeTransform global_transform(std::size_t node) const {
    NodeTransform transform;
    std::size_t depth = 0;
    for (std::optional<std::size_t> at = node; at; at = parents_[*at]) {
      if (++depth > max_nesting) refuse_nesting();
      transform = *nodes_[*at].transform * transform;
    }
    return transform;
  }

  /// For each joint, the transform from the mesh as it was bound to the scene's frame.
  const std::vector<NodeTransform>& joints_of(const json& skin) {
    const auto [entry, is_new] = skins_.try_emplace(&skin);
    std::vector<NodeTransform>& joints = entry->second;
    if (!is_new) return joints;
    for (const std::size_t node : node_indices(skin, "joints")) {
      joints.push_back(global_transform(node));
    }
    if (joints.empty()) refuse("a skin has no joints");
    if (const json& accessor = member_of(skin, "inverseBindMatrices"); !accessor.is_null()) {
      const std::vector<double> matrices = accessors_.read(accessor, 16);
      if (matrices.size() < 16 * joints.size()) refuse("a skin has fewer matrices than joints");
      for (std::size_t i = 0; i < joints.size(); ++i) {
        joints[i] = joints[i] * of_columns(&matrices[16 * i]);
      }
    }
    return joints;
  }

  void add_mesh(const json& source, std::size_t node) {
    const json& mesh = item_of(document_, "meshes", member_of(source, "mesh"));
    if (nodes_[node].name.empty()) nodes_[node].name = text_in(mesh, "name");
    const json& skin_index = member_of(source, "skin");
    const bool is_skinned = !skin_index.is_null() && has_joints(mesh);
    const json* skin = is_skinned ? &item_of(document_, "skins", skin_index) : nullptr;
    // Nodes share a geometry unless they deform it differently.
    const auto [entry, is_new] = geometry_numbers_.try_emplace(
        {&mesh, skin, numbers_of(source, "weights")}, geometries_.size());
    if (is_new) {
      Deformation deformation;
      deformation.morph_weights =
          numbers_of(list_in(source, "weights").empty() ? mesh : source, "weights");
      if (is_skinned) deformation.joints = joints_of(*skin);
      geometries_.push_back(decode_mesh(mesh, deformation, accessors_));
    }
    const GeometryUse use{entry->second, {}, is_skinned};
    const json& attributes =
        member_of(extension_of(source, "EXT_mesh_gpu_instancing"), "attributes");
    if (attributes.empty()) return nodes_[node].geometries.push_back(use);
    if (is_skinned) refuse("GPU instances of a skinned mesh are not read", ErrorCode::unsupported);
    add_instances(attributes, use, node);
  }

  /// Gives `node` a child for each GPU instance, so that each is a part.
  void add_instances(const json& attributes, const GeometryUse& use, std::size_t node) {
    // Every attribute has one value an instance, also those that say nothing about its place.
    const std::size_t count = size_in(item_of(document_, "accessors", attributes.front()), "count");
    if (nodes_.size() + count > max_placed_nodes) refuse_instances();
    const auto values_of = [&](const char* name, const std::vector<double>& absent) {
      std::vector<double> values;
      if (const json& accessor = member_of(attributes, name); !accessor.is_null()) {
        values = accessors_.read(accessor, absent.size());
      } else {
        for (std::size_t i = 0; i < count; ++i)
          values.insert(values.end(), absent.begin(), absent.end());
      }
      if (values.size() != count * absent.size()) refuse("the counts of GPU instances differ");
      return values;
    };
    const std::vector<double> translations = values_of("TRANSLATION", {0, 0, 0});
    const std::vector<double> rotations = values_of("ROTATION", {0, 0, 0, 1});
    const std::vector<double> scales = values_of("SCALE", {1, 1, 1});
    for (std::size_t i = 0; i < count; ++i) {
      nodes_[node].children.push_back(nodes_.size());
      nodes_.push_back(
          {{}, of_steps(&translations[3 * i], &rotations[4 * i], &scales[3 * i]), {}, {use}});
    }
  }

  const json& document_;
  Accessors& accessors_;
  std::vector<SceneNode> nodes_;
  std::vector<std::optional<std::size_t>> parents_;
  std::vector<FileMesh> geometries_;
  // By mesh, skin and the node's own morph weights.
  std::map<std::tuple<const json*, const json*, std::vector<double>>, std::size_t>
      geometry_numbers_;
  std::map<const json*, std::vector<NodeTransform>> skins_;
};

}  // namespace
}  // namespace gltf

FileMesh read_gltf(std::string_view bytes, const std::filesystem::path& folder) {
  const gltf::Chunks chunks = gltf::split_glb(bytes);
  try {
    const gltf::json document = gltf::parse_document(chunks.text);
    gltf::Buffers buffers(document, chunks.binary, folder);
    gltf::Accessors accessors(document, buffers);
    return gltf::SceneReader(document, accessors).read();
  } catch (const gltf::json::exception& error) {
    const std::string_view message = error.what();
    refuse("not valid glTF: " + excerpt(message.substr(message.find(' ') + 1), 100));
  }
}

}  // namespace graze::detail
