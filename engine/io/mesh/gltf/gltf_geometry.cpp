#include "io/mesh/gltf/gltf_geometry.hpp"

#include <deque>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/file_bytes.hpp"
#include "io/mesh/gltf/assimp_geometry.hpp"
#include "io/mesh/scene_graph.hpp"

// Assimp trusts the counts and offsets that it reads, so they are checked here first.

namespace graze::detail {
namespace {

using nlohmann::json;

constexpr const char* draco_extension = "KHR_draco_mesh_compression";
constexpr std::size_t gltf_uint8 = 5121;
constexpr std::size_t gltf_uint16 = 5123;
constexpr std::size_t gltf_uint32 = 5125;
constexpr std::size_t gltf_float = 5126;
constexpr std::size_t gltf_triangles = 4;  // Lower modes are points and lines.
constexpr std::size_t gltf_triangle_fan = 6;
constexpr std::size_t gltf_longest_stride = 252;

std::size_t size_in(const json& object, const char* key, std::size_t absent = 0) {
  if (!object.contains(key)) return absent;
  const json& value = object[key];
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() >= std::uint64_t{1} << 31) {
    refuse(excerpt(key) + " is out of range");
  }
  return value.get<std::size_t>();
}

std::size_t index_size_of(const json& accessor) {
  const std::size_t type = size_in(accessor, "componentType");
  if (type == gltf_uint8) return 1;
  if (type == gltf_uint16) return 2;
  if (type != gltf_uint32) refuse("indices must be unsigned whole numbers");
  return 4;
}

std::filesystem::path buffer_path(const std::string& uri, const std::filesystem::path& folder) {
  const std::filesystem::path path = percent_decoded(uri);
  if (folder.empty() || path.is_absolute() || uri.find(':') != std::string::npos) {
    refuse("only relative paths are read, never a URL or an absolute path", ErrorCode::unsupported);
  }
  std::error_code fault;
  const std::filesystem::path plain = canonical(folder / path, fault);
  return fault ? folder / path : plain;
}

std::size_t data_uri_size(std::string_view uri) {
  constexpr std::string_view mark = ";base64,";
  const std::size_t start = uri.find(mark);
  if (start == std::string_view::npos) refuse("a buffer's data is not in base64");
  return (uri.find_last_not_of('=') + 1 - start - mark.size()) * 3 / 4;
}

/// glTF lets `extras` be any value, but Assimp takes only an object.
json without_extras(json list) {
  for (json& item : list) {
    if (item.is_object()) item.erase("extras");
  }
  return list;
}

class GltfDecoder {
 public:
  GltfDecoder(const json& document, std::string_view binary_chunk,
              const std::filesystem::path& folder)
      : document_(document), binary_chunk_(binary_chunk), folder_(folder) {}

  std::vector<FileMesh> decode() && {
    const std::size_t count = list_in(document_, "meshes").size();
    if (count == 0) return {};
    bare_["buffers"] = without_extras(list_in(document_, "buffers"));
    bare_["bufferViews"] = without_extras(list_in(document_, "bufferViews"));
    json meshes = json::array();
    for (const json& mesh : document_["meshes"]) meshes.push_back(bare_mesh(mesh));
    const std::string text = bare_document(std::move(meshes));
    files_["scene.gltf"] = text;

    std::vector<FileMesh> geometries = decode_geometries(files_, "scene.gltf", count);
    for (std::size_t i = 0; i < count; ++i) {
      // Assimp drops such a face and carries on.
      if (geometries[i].triangles.size() == triangle_counts_[i]) continue;
      refuse("a vertex index of mesh " + std::to_string(i) + " is out of range");
    }
    return geometries;
  }

 private:
  const json& item(const char* list, const json& index) const {
    const std::size_t position = index_into(document_, list, index);
    return document_[list][position];
  }

  std::string bare_document(json meshes) {
    json nodes = json::array();
    json children = json::array();
    for (std::size_t i = 0; i < meshes.size(); ++i) {
      nodes.push_back(meshes[i]["primitives"].empty() ? json::object() : json{{"mesh", i}});
      children.push_back(i);
    }
    nodes.push_back({{"children", std::move(children)}});
    bare_["asset"]["version"] = "2.0";
    bare_["scene"] = 0;
    bare_["scenes"][0]["nodes"][0] = meshes.size();
    bare_["nodes"] = std::move(nodes);
    bare_["meshes"] = std::move(meshes);
    bare_["accessors"] = without_extras(list_in(document_, "accessors"));
    return bare_.dump();
  }

  json bare_mesh(const json& mesh) {
    triangle_counts_.push_back(0);
    json primitives = json::array();
    for (const json& primitive : list_in(mesh, "primitives")) {
      const bool has_faces = size_in(primitive, "mode", gltf_triangles) >= gltf_triangles &&
                             primitive.at("attributes").contains("POSITION");
      if (has_faces) primitives.push_back(bare_primitive(primitive));
    }
    return {{"primitives", std::move(primitives)}};
  }

  json bare_primitive(const json& primitive) {
    json bare;
    const json& positions = bare["attributes"]["POSITION"] = primitive["attributes"]["POSITION"];
    std::size_t corners = check_positions(item("accessors", positions));
    if (primitive.contains("indices")) {
      const json& indices = item("accessors", bare["indices"] = primitive["indices"]);
      if (indices.at("type") != "SCALAR") refuse("indices must be scalars");
      corners = check_accessor(indices, index_size_of(indices));
    }
    const std::size_t mode = size_in(primitive, "mode", gltf_triangles);
    if (mode > gltf_triangle_fan || corners < 3 || (mode == gltf_triangles && corners % 3 != 0)) {
      refuse("a count of " + std::to_string(corners) + " corners makes no whole triangles");
    }
    bare["mode"] = mode;
    triangle_counts_.back() += mode == gltf_triangles ? corners / 3 : corners - 2;
    if (primitive.contains("extensions") && primitive["extensions"].contains(draco_extension)) {
      bare["extensions"][draco_extension] = bare_draco(primitive["extensions"][draco_extension]);
    }
    return bare;
  }

  json bare_draco(const json& extension) {
    check_view(extension, 1, 1);
    bare_["extensionsUsed"][0] = bare_["extensionsRequired"][0] = draco_extension;
    json bare;
    bare["bufferView"] = extension["bufferView"];
    bare["attributes"]["POSITION"] = extension.at("attributes").at("POSITION");
    return bare;
  }

  std::size_t check_positions(const json& accessor) {
    if (accessor.at("type") != "VEC3" || size_in(accessor, "componentType") != gltf_float) {
      refuse("positions must be three floats, not quantized", ErrorCode::unsupported);
    }
    return check_accessor(accessor, 3 * sizeof(float));
  }

  /// Returns the count.
  std::size_t check_accessor(const json& accessor, std::size_t value_size) {
    const std::size_t count = size_in(accessor, "count");
    if (accessor.contains("bufferView")) check_view(accessor, count, value_size);
    if (accessor.contains("sparse")) {
      const json& sparse = accessor["sparse"];
      const json& indices = sparse.at("indices");
      check_view(indices, size_in(sparse, "count"), index_size_of(indices));
      check_view(sparse.at("values"), size_in(sparse, "count"), value_size);
    }
    // Any number of primitives may share an accessor, and each gets a copy.
    values_ += count;
    if (values_ > stored_bytes_ + max_repeated) refuse_repetition();
    return count;
  }

  void check_view(const json& user, std::size_t count, std::size_t value_size) {
    const json& view = item("bufferViews", user.at("bufferView"));
    if (view.contains("extensions") && view["extensions"].contains("EXT_meshopt_compression")) {
      refuse("meshopt compression is not read", ErrorCode::unsupported);
    }
    const std::size_t length = size_in(view, "byteLength");
    const std::size_t stride = std::max(size_in(view, "byteStride"), value_size);
    if (count == 0) refuse("an accessor has a count of 0");
    if (size_in(user, "byteOffset") + (count - 1) * stride + value_size > length) {
      refuse("an accessor's count of " + std::to_string(count) + " is more than its data holds");
    }
    if (size_in(view, "byteOffset") + length > load_buffer(view.at("buffer"))) {
      refuse("a buffer view reaches past the end of its buffer");
    }
    if (count * stride > length && stride <= gltf_longest_stride) {
      lengthen_view(bare_["bufferViews"][user["bufferView"].get<std::size_t>()], count * stride);
    }
  }

  /// A view may end with its last value, but Assimp wants a whole stride there.
  void lengthen_view(json& view, std::size_t length) {
    view["byteLength"] = std::max(size_in(view, "byteLength"), length);
    json& buffer = bare_["buffers"][view["buffer"].get<std::size_t>()];
    const std::size_t size = size_in(buffer, "byteLength");
    if (size_in(view, "byteOffset") + length <= size) return;
    auto& uri = buffer["uri"].get_ref<std::string&>();
    if (uri.starts_with("data:")) {
      uri.erase(uri.find_last_not_of('=') + 1);
      const std::size_t digits = (data_uri_size(uri) * 4 + 2) / 3;
      uri.append(2 * gltf_longest_stride - digits % 4, 'A');
      buffer["byteLength"] = data_uri_size(uri);
    } else {
      std::string& copy = padded_files_.emplace_back(files_[uri].substr(0, size));
      files_[uri] = copy.append(gltf_longest_stride, '\0');
      buffer["byteLength"] = copy.size();
    }
  }

  /// Returns the length. Buffers that hold only images or animations are never read.
  std::size_t load_buffer(const json& index) {
    const json& buffer = item("buffers", index);
    const std::size_t length = size_in(buffer, "byteLength");
    const std::string name = "buffer" + index.dump() + ".bin";
    const auto [file, is_new] = files_.try_emplace(name, binary_chunk_);
    if (!is_new) return length;
    const std::string uri = buffer.value("uri", "");
    json& bare = bare_["buffers"][index.get<std::size_t>()];
    if (uri.starts_with("data:")) {
      check_count(static_cast<std::int64_t>(length), "bytes in a buffer", 1, data_uri_size(uri));
      // The data may be longer than the buffer, which Assimp does not allow.
      bare["byteLength"] = data_uri_size(uri);
      stored_bytes_ += length;
      return length;
    }
    if (!uri.empty()) file->second = external_buffer(uri);
    check_count(static_cast<std::int64_t>(length), "bytes in a buffer", 1, file->second.size());
    bare["uri"] = name;
    // Any number of buffers may name one file, and each gets a copy.
    if (used_files_.insert(file->second.data()).second) {
      stored_bytes_ += length;
    } else {
      values_ += length / (3 * sizeof(float));
    }
    return length;
  }

  std::string_view external_buffer(const std::string& uri) {
    return with_place([&] { return "buffer " + excerpt(uri, 200); },
                      [&]() -> std::string_view {
                        const auto [file, is_new] = storage_.try_emplace(buffer_path(uri, folder_));
                        if (is_new) file->second = file_bytes(file->first);
                        return file->second;
                      });
  }

  const json& document_;
  std::string_view binary_chunk_;
  const std::filesystem::path& folder_;
  json bare_;
  MemoryFiles files_;
  std::map<std::filesystem::path, std::string> storage_;
  std::set<const char*> used_files_;
  std::deque<std::string> padded_files_;
  std::vector<std::size_t> triangle_counts_;
  std::size_t stored_bytes_ = 0;
  std::size_t values_ = 0;
};

}  // namespace

const json& list_in(const json& object, const char* key) {
  static const json none = json::array();
  if (!object.contains(key)) return none;
  if (!object[key].is_array()) refuse(excerpt(key) + " must be a list");
  return object[key];
}

std::size_t index_into(const json& document, const char* key, const json& index) {
  if (!index.is_number_unsigned() || index.get<std::size_t>() >= list_in(document, key).size()) {
    refuse("the index " + excerpt(index.dump()) + " into " + excerpt(key) + " is out of range");
  }
  return index.get<std::size_t>();
}

std::vector<FileMesh> decode_gltf_meshes(const json& document, std::string_view binary_chunk,
                                         const std::filesystem::path& folder) {
  return GltfDecoder(document, binary_chunk, folder).decode();
}

}  // namespace graze::detail
